import { z } from "zod";

/** PostgreSQL text holds neither U+0000 nor half a surrogate pair. */
export function isStorable(text: string): boolean {
  return text.isWellFormed() && !text.includes("\0");
}

/** For words that are only ever read by a person, such as a model's reasons. */
export function storableExcerpt(text: string, maxLength: number): string {
  return text.slice(0, maxLength).toWellFormed().replaceAll("\0", "\ufffd");
}

export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1, "must not be empty")
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine(isStorable, "holds a character that cannot be stored (U+0000 or half a surrogate pair)");
}

export const Name = text(100);
export const Prose = text(4000);
export const Share = z.number().gt(0).lt(1);
export const Positive = z.number().positive();
export const Count = z.int().nonnegative();
/** A number from an address, within what an integer column holds. */
export const Ordinal = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);
export const Page = z.coerce.number().int().min(1).max(1e6).default(1);
export const Timestamp = z.iso.datetime();
export const Email = z.string().trim().toLowerCase().pipe(z.email("must be an email address").max(254));

export const Key = z
  .string()
  .regex(/^[a-z0-9][a-z0-9._-]{0,63}$/i, "must be up to 64 letters, digits, dots, dashes or underscores");

export const Digest = z.string().regex(/^sha256:[0-9a-f]{64}$/, "must be a whole digest: sha256: and 64 hex digits");

export const Duration = z.string().regex(/^[1-9]\d{0,3}[mhdw]$/, "must be a duration such as 30m, 12h, 3d or 2w");

const MS_PER = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export function durationMs(duration: string): number {
  return parseInt(duration) * MS_PER[duration.at(-1) as keyof typeof MS_PER];
}

export function after(time: Date, duration: string): Date {
  return new Date(time.getTime() + durationMs(duration));
}

export const Interval = z.strictObject({ estimate: z.number(), lower: z.number(), upper: z.number() });
export type Interval = z.infer<typeof Interval>;

/** Why a method declined to give a number. None of these is a pass. */
export const Unsupported = z.enum(["insufficient_data", "no_variation", "too_skewed", "invalid_data"]);
export type Unsupported = z.infer<typeof Unsupported>;
