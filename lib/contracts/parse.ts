import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { describeFieldError, type FieldError, invalid, Refusal } from "./refusal";

export function didYouMean(word: string, candidates: readonly string[]): string {
  const lowerCase = candidates.map((candidate) => candidate.toLowerCase());
  const best = candidates.length > 0 && word.length < 100 && closest(word.toLowerCase(), lowerCase);
  if (!best || distance(word.toLowerCase(), best) > Math.max(2, word.length / 3)) return "";
  return ` Did you mean "${candidates[lowerCase.indexOf(best)]}"?`;
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
};

/** Words each message as a predicate, to follow the field's path. */
const plainWords: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type": {
      if (issue.input === undefined) return "is required";
      const unquoted = issue.expected === "string" && typeof issue.input !== "object";
      return `must be ${TYPE_NAMES[issue.expected] ?? "a set of fields"}${unquoted ? ": put it in quotes" : ""}`;
    }
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "invalid_union":
      return Array.isArray(issue.options) ? `must be one of: ${issue.options.join(", ")}` : "is not valid";
    case "invalid_format":
      return `must be a valid ${issue.format}`;
    case "too_small":
      if (issue.origin === "array") return `needs at least ${issue.minimum} item(s)`;
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      if (issue.origin === "array") return `can hold at most ${issue.maximum} items`;
      return `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}`;
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return issue.keys.map((key) => `has no field "${key}".${didYouMean(key, known)}`).join(" It ");
    }
    default:
      return undefined;
  }
};

export type Parsed<Value> = { value: Value; errors?: undefined } | { value?: undefined; errors: FieldError[] };

export function tryParse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  subject: string,
  lineOf?: (path: PropertyKey[]) => number | undefined,
): Parsed<z.output<Schema>> {
  const result = schema.safeParse(input, { error: plainWords });
  if (result.success) return { value: result.data };
  return {
    errors: result.error.issues.map((issue) => ({
      path: z.core.toDotPath(issue.path) || subject,
      message: issue.message,
      line: lineOf?.(issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path),
    })),
  };
}

export function refuseFields(code: string, errors: FieldError[]): never {
  throw new Refusal(invalid(code, errors.slice(0, 20).map(describeFieldError).join("\n")), errors.slice(0, 20));
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { value, errors } = tryParse(schema, input, "The request");
  return errors ? refuseFields("invalid-request", errors) : value;
}
