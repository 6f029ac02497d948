import { type Lineage, LivePair, type LiveRun, PairContext, PlannedAttributes } from "@/lib/contracts/forks";
import { MAX_ROW_BYTES, Side } from "@/lib/contracts/imports";
import { tryParse } from "@/lib/contracts/parse";
import { asRejection } from "@/lib/contracts/refusal";
import type { Json } from "@/lib/contracts/review";
import { digestOf, digestOfText } from "@/lib/platform/digest";
import { type LiveShadow, plannedAttributesOf, whyOutsideContract } from "@/lib/rules/forks";
import { isObject, isTooDeep, mapStrings, MAX_DEPTH } from "@/lib/rules/json";

/** What waits for the other half. */
export type HalfBody = { context: PairContext; run: LiveRun; judgments: LivePair["judgments"] };

export type Half = { key: string; side: Side; fingerprints: Record<string, string>; lineage: Lineage; body: HalfBody };

/** The same for any order of keys. Unlike canonical JSON, it takes half a surrogate pair, which models do emit. */
function fingerprintOf(value: unknown): string {
  return digestOfText(JSON.stringify(mapStrings(value as Json, String)));
}

/** Other languages write null for a field that they leave out. */
function withoutNulls(fields: Json): Json {
  if (!isObject(fields)) return fields;
  const given = Object.entries(fields).filter(([field, value]) => value !== null || field === "output");
  return Object.fromEntries(
    given.map(([field, value]) => [field, Side.safeParse(field).success ? withoutNulls(value) : value]),
  );
}

function countsIn(usage: Record<string, unknown>): Record<string, number> {
  const isCount = (entry: [string, unknown]): entry is [string, number] =>
    /^\w{1,100}$/.test(entry[0]) && typeof entry[1] === "number";
  return Object.fromEntries(Object.entries(usage).filter(isCount));
}

/** Gives a pair's one or two halves, or else the reason to reject it. */
export function halfReader(definition: LiveShadow): (given: unknown) => Half[] | string {
  const planned = plannedAttributesOf(definition);
  const configIds = {
    production: digestOf(definition.production.config),
    candidate: digestOf(definition.candidate.config),
  };

  return (given) => {
    if (isTooDeep(given as Json)) return `The pair is nested over ${MAX_DEPTH} deep.`;
    if (JSON.stringify(given).length > MAX_ROW_BYTES)
      return `The pair is over the limit of ${MAX_ROW_BYTES / 2 ** 20} MiB.`;
    const stripped = withoutNulls(given as Json);
    const pair = LivePair.safeParse(stripped).data;
    if (!pair) return asRejection(tryParse(LivePair, stripped, "The pair").errors!);
    const outside = whyOutsideContract(definition.safety, pair);
    if (outside) return outside;

    const named = Object.entries(pair.attributes ?? {}).filter(
      ([name, value]) => planned.includes(name) && value !== null,
    );
    const { value: attributes, errors } = tryParse(PlannedAttributes, Object.fromEntries(named), "attributes");
    if (errors) return `attributes.${asRejection(errors)}`;

    const context = PairContext.parse({
      ...pair,
      attributes: pair.attributes && attributes,
      time: pair.time && new Date(pair.time).toISOString(),
    });
    const stated = Object.entries(context).filter(([, value]) => value !== undefined);
    const shared = Object.fromEntries(stated.map(([field, value]) => [field, fingerprintOf(value)]));

    return Side.options.flatMap((side) => {
      const run = pair[side];
      if (!run) return [];
      const lineage = {
        configId: run.configId ?? configIds[side],
        requestHash: shared.input ?? null,
        evidenceHashes: [...(pair.evidence ?? []), ...run.evidence].map(fingerprintOf),
        outputHash: fingerprintOf(run.output ?? ""),
        latencyMs: run.latencyMs ?? null,
        usage: run.usage ? countsIn(run.usage) : null,
      };
      const fingerprints = {
        ...shared,
        [side]: fingerprintOf([lineage.outputHash, run.status, run.toolCalls, run.evidence]),
      };
      const body = { context: Object.fromEntries(stated), run, judgments: pair.judgments };
      return { key: pair.id, side, fingerprints, lineage, body };
    });
  };
}
