import { z } from "zod";
import { versionEndpoint } from "@/app/api/endpoint";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Ordinal } from "@/lib/contracts/primitives";
import { summariseVersion } from "@/lib/stages/experiments/summarise-version";
import { withdrawImport } from "@/lib/stages/ingest/withdraw-import";

const Path = z.object({ id: Ordinal });

export const DELETE = versionEndpoint(async (actor, ref, { params }) =>
  summariseVersion(await withdrawImport(actor, ref, parseOrRefuse(Path, params).id)),
);
