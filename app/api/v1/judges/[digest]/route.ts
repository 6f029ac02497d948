import { endpoint } from "@/app/api/endpoint";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Digest } from "@/lib/contracts/primitives";
import { readJudge } from "@/lib/stages/calibration/read-judges";

export const GET = endpoint((actor, { params }) => readJudge(actor, parseOrRefuse(Digest, params.digest)));
