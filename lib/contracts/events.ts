import { z } from "zod";
import { isStorable, Key, Ordinal } from "./primitives";

export const MOST_EVENTS = 10_000;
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

const Id = exactText(256);
const Label = exactText(100);
const Time = z.iso.datetime({
  offset: true,
  error: ({ input }) => (input === undefined ? "is required" : "must be a time with a zone, as 2027-01-31T09:00:00Z"),
});

/** Small enough that the cubes which the analysis sums stay finite. */
const Value = z.number().min(-1e30).max(1e30);

export const ExposureEvent = z.object({
  type: z.literal("exposure"),
  experiment: Key,
  version: Ordinal,
  unit: Id,
  variant: Label,
  time: Time,
  attributes: z.record(z.string(), z.unknown()).nullish(),
});
export type ExposureEvent = z.infer<typeof ExposureEvent>;

export const OutcomeEvent = z.object({
  type: z.literal("outcome"),
  id: Id,
  unitType: Label,
  unit: Id,
  name: Label,
  value: z.union([Value, z.boolean()], "must be true, false or a number between -1e30 and 1e30").default(1),
  time: Time,
});
export type OutcomeEvent = z.infer<typeof OutcomeEvent>;

export const LiveEvent = z.discriminatedUnion("type", [ExposureEvent, OutcomeEvent]);

/** Each event is parsed by itself, so that a bad one never sinks its batch. */
export const EventBatch = z.object({ events: z.array(z.unknown()).max(MOST_EVENTS) });

/** Every event of a batch is in exactly one of the three. */
export type Receipt = { accepted: number; duplicates: number; rejected: { index: number; reason: string }[] };
