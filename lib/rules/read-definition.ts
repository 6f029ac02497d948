import { isNode, LineCounter, parseDocument } from "yaml";
import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { expandMetric } from "@/lib/contracts/catalogue";
import { Definition } from "@/lib/contracts/definition";
import type { Metric, MetricContract } from "@/lib/contracts/metric";
import { didYouMean, type Parsed, tryParse } from "@/lib/contracts/parse";
import type { FieldError } from "@/lib/contracts/refusal";
import type { Json } from "@/lib/contracts/review";
import { isObject } from "./json";
import { primaryOf, sizeMetric } from "./planning";

function defaultPlan({ traffic, plan }: AbDefinition): Partial<AbDefinition["plan"]> {
  if (traffic === "imported") return { looks: 1 };
  if (plan.duration) return { looks: 1, lateness: "24h" };
  return { looks: 4, stopping: "group_sequential", minimumRuntime: "7d", lateness: "24h" };
}

/** A duration takes the place of every window, and sets each unit against as long a stretch of its own past. */
function overDuration({ window: _, ...metric }: Metric, duration: string): Metric {
  const isAdjustable = metric.type !== "proportion" && metric.type !== "quantile";
  return { ...(isAdjustable && { prePeriod: duration }), ...metric };
}

/** Fills in the defaults that depend on other fields, so that the digest covers them too. */
function complete(definition: Definition): Definition {
  if (definition.kind === "shadow") {
    const live = definition.traffic !== "imported" && { minimumRuntime: "7d", lateness: "15m" };
    return { ...definition, plan: { ...live, ...definition.plan } };
  }
  const plan = { ...defaultPlan(definition), ...definition.plan };
  const metrics = definition.metrics.map((metric) => ({
    unit: definition.unit,
    ...(plan.duration ? overDuration(metric, plan.duration) : metric),
  }));
  const primary = plan.duration ? undefined : primaryOf(definition);
  const units = plan.units ?? (primary && sizeMetric({ ...definition, plan }, primary)?.needed);
  return { ...definition, metrics, plan: { ...plan, ...(units && { units }) } };
}

/** Replaces each `use` with a copy of the catalogue's metric. Returns an error for each that the catalogue lacks. */
function copyFromCatalogue(draft: Json, catalogue: MetricContract[]): FieldError[] {
  const metrics = isObject(draft) && Array.isArray(draft.metrics) ? draft.metrics : [];
  const keys = catalogue.map(({ key }) => key);
  return metrics.flatMap((metric, index) => {
    if (!isObject(metric) || typeof metric.use !== "string") return [];
    metrics[index] = expandMetric(metric, catalogue) as Json;
    if (keys.includes(metric.use)) return [];
    return {
      path: `metrics[${index}].use`,
      message: `names no metric in the catalogue.${didYouMean(metric.use, keys)}`,
    };
  });
}

/** Reads YAML, and so JSON. */
export function readDefinition(source: string, catalogue: MetricContract[]): Parsed<Definition> {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, prettyErrors: false, stringKeys: true, merge: true });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const unreadable = (message: string, line?: number): Parsed<Definition> => ({
    errors: [{ path: "The definition", message: `cannot be read: ${message}`, line }],
  });

  const [syntaxError] = document.errors;
  if (syntaxError) return unreadable(syntaxError.message, lineAt(syntaxError.pos[0]));

  let json: string;
  try {
    // Aliases can be undefined, circular or explosive, and each of those throws.
    json = JSON.stringify(document.toJS(), (_key, value: unknown) => {
      if (typeof value === "number" && !Number.isFinite(value)) throw new Error("Numbers must be finite.");
      return value;
    });
  } catch (error) {
    return unreadable((error as Error).message);
  }
  if (/(?<!\\)(?:\\\\)*\\u(?:0000|d[89a-f])/.test(json)) return unreadable("It holds U+0000 or half a surrogate pair.");

  const lineOf = (path: PropertyKey[]): number | undefined => {
    const node = document.getIn(path, true);
    if (isNode(node) && node.range) return path.length > 0 ? lineAt(node.range[0]) : undefined;
    return path.length > 0 ? lineOf(path.slice(0, -1)) : undefined;
  };
  const draft = JSON.parse(json) as Json;
  const unknownMetrics = copyFromCatalogue(draft, catalogue);
  if (unknownMetrics.length > 0) return { errors: unknownMetrics };
  const parsed = tryParse(Definition, draft, "The definition", lineOf);
  return parsed.errors ? parsed : { value: complete(parsed.value) };
}
