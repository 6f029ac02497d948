import { attributesOf } from "@/lib/contracts/definition";
import { AttributeValue, type ExposureEvent, Id, LiveEvent, MOST_CLOCK_LEAD_MS } from "@/lib/contracts/events";
import { didYouMean, tryParse } from "@/lib/contracts/parse";
import { asRejection } from "@/lib/contracts/refusal";
import { digestOf } from "@/lib/platform/digest";
import { armByHash } from "@/lib/rules/assignment";
import type { AbVersion } from "../lifecycle/live-runs";

/** `index` is the event's place in its batch. */
type Timed = { index: number; timeMs: number; unit: string };
export type ExposureRow = Timed & { versionId: string; variant: string; attributes: string; offHash: boolean };
export type OutcomeRow = Timed & { id: string; unitType: string; name: string; value: number };
export type RefusedRow = { digest: string; versionId?: string; name?: string; unit?: string; reason: string };

export type Batch = {
  exposures: ExposureRow[];
  outcomes: OutcomeRow[];
  rejected: { index: number; reason: string }[];
  /** The rejected events that some version may be missing. */
  refused: RefusedRow[];
};

type ExposureReader = (event: ExposureEvent) => Omit<ExposureRow, keyof Timed> | string;

/** Whatever an event holds under these names, before it is known to be sound. */
export function fieldsOf(event: unknown): Record<string, unknown> {
  return typeof event === "object" && event !== null ? (event as Record<string, unknown>) : {};
}

function exposureReader(version: AbVersion): ExposureReader {
  const { id: versionId, key, number, definition } = version;
  const variants = definition.variants.map((variant) => variant.key);
  const planned = [...attributesOf(definition).keys()];
  const hashedArmOf = definition.traffic === "assigned" ? armByHash(version) : null;

  return ({ version: named, unit, variant, attributes: given }) => {
    if (named !== number) return `Version ${named} of ${key} is not running; version ${number} is.`;
    if (!variants.includes(variant)) return `${key} has no variant "${variant}".${didYouMean(variant, variants)}`;

    const attributes: [string, string][] = [];
    for (const name of planned) {
      const value = given && Object.hasOwn(given, name) ? given[name] : null;
      if (value === null) continue;
      const parsed = AttributeValue.safeParse(value);
      if (!parsed.success) return `attributes.${name} must be a number, true, false or up to 256 storable characters.`;
      attributes.push([name, String(parsed.data)]);
    }
    const offHash = hashedArmOf !== null && hashedArmOf(unit) !== variant;
    return { versionId, variant, attributes: JSON.stringify(Object.fromEntries(attributes)), offHash };
  };
}

function refusalOf(event: unknown, reason: string, running: AbVersion[]): RefusedRow | null {
  const fields = fieldsOf(event);
  const [id, unit, name, time] = [fields.id, fields.unit, fields.name, fields.time].map(
    (field) => Id.safeParse(field).data,
  );
  const version = running.find(({ key, number }) => key === fields.experiment && number === (fields.version ?? number));
  const owner =
    fields.type === "outcome" ? name && { name } : fields.type === "exposure" && version && { versionId: version.id };
  return owner ? { ...owner, unit, reason, digest: digestOf({ ...owner, id, unit, time, reason }) } : null;
}

/** Sorts a batch into rows to store and events to reject. Only the attributes that a plan names are kept. */
export function readEvents(events: unknown[], running: AbVersion[], now: Date): Batch {
  const readers = new Map(running.map((version) => [version.key, exposureReader(version)]));
  const batch: Batch = { exposures: [], outcomes: [], rejected: [], refused: [] };

  /** Returns the reason if the event is rejected. */
  function take(input: unknown, index: number): string | void {
    // Plain wording slows a parse down, so only a bad event is parsed with it.
    const event = LiveEvent.safeParse(input).data;
    if (!event) return asRejection(tryParse(LiveEvent, input, "The event").errors!);
    const { unit } = event;
    const timeMs = Date.parse(event.time);
    if (!(timeMs >= 0)) return "time is before 1970.";
    if (timeMs > now.getTime() + MOST_CLOCK_LEAD_MS) return "time is over a day ahead of the server's clock.";

    if (event.type === "outcome") {
      const { id, unitType, name, value } = event;
      return void batch.outcomes.push({ index, timeMs, unit, id, unitType, name, value: Number(value) });
    }
    const exposure = readers.get(event.experiment)?.(event) ?? `No live version of ${event.experiment} is running.`;
    return typeof exposure === "string" ? exposure : void batch.exposures.push({ index, timeMs, unit, ...exposure });
  }

  events.forEach((event, index) => {
    const reason = take(event, index);
    if (!reason) return;
    batch.rejected.push({ index, reason });
    const refusal = refusalOf(event, reason, running);
    if (refusal) batch.refused.push(refusal);
  });
  return batch;
}
