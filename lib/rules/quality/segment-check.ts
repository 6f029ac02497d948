import type { Slice } from "@/lib/contracts/definition";
import type { Check } from "@/lib/contracts/record-parts";
import { formatList } from "@/lib/contracts/wording";

/** An empty segment can veto nothing, and is most often a value that the data spells differently. */
export function checkSegments(slices: (Slice & { size: number })[]): Check[] {
  if (slices.length === 0) return [];
  const empty = formatList(
    slices.filter(({ size }) => size === 0).map(({ attribute, value }) => `${attribute} = ${value}`),
    "disjunction",
  );
  const message = empty
    ? `Nothing has ${empty}, so no harm there could be seen. Does the data spell it differently?`
    : "Every segment has data.";
  return [{ key: "segments", title: "Segments", status: empty ? "warn" : "pass", message }];
}
