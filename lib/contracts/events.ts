import { z } from "zod";
import { isStorable, Key } from "./primitives";

const MOST_EVENTS = 10_000;
export const MOST_EVENT_BYTES = 8 * 2 ** 20;

/** How far an event's time may be ahead of the server's clock. */
export const MOST_CLOCK_LEAD_MS = 86_400_000;

/** Kept exactly as sent: the SDK hashes these very characters. */
function exactText(maxLength: number): z.ZodString {
  return z
    .string()
    .min(1, "must not be empty")
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine(isStorable, "holds a character that cannot be stored (U+0000 or half a surrogate pair)");
}

/** A whole number counts as its digits, as long as JSON cannot have rounded it. */
export const Id = z.preprocess((id) => (Number.isSafeInteger(id) ? String(id) : id), exactText(256));
export const AttributeValue = z.union([z.string().max(256).refine(isStorable), z.number(), z.boolean()]);
const Label = exactText(100);
const Time = z.iso.datetime({
  offset: true,
  error: ({ input }) => (input === undefined ? "is required" : "must be a time with a zone, as 2027-01-31T09:00:00Z"),
});

/** Small enough that the cubes which the analysis sums stay finite. */
const Value = z.number().min(-1e30).max(1e30);

const ExposureEvent = z.object({
  type: z.literal("exposure"),
  experiment: Key,
  version: z.int().positive(),
  unit: Id,
  variant: Label,
  time: Time,
  attributes: z.record(z.string(), z.unknown()).nullish(),
});
export type ExposureEvent = z.infer<typeof ExposureEvent>;

const OutcomeEvent = z.object({
  type: z.literal("outcome"),
  id: Id,
  unitType: Label,
  unit: Id,
  name: Label,
  value: z.union([Value, z.boolean()], "must be true, false or a number between -1e30 and 1e30").default(1),
  time: Time,
});

export const LiveEvent = z.discriminatedUnion("type", [ExposureEvent, OutcomeEvent]);

/** Each event is parsed by itself, so that a bad one never sinks its batch. */
export const EventBatch = z.object({ events: z.array(z.unknown()).max(MOST_EVENTS) });

/** Every event of a batch is in exactly one of the three. */
export type Receipt = { accepted: number; duplicates: number; rejected: { index: number; reason: string }[] };
