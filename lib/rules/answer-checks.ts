import { Ajv, type Options } from "ajv";
import addFormats, { type FormatName } from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";
import { RE2JS } from "re2js";
import type { AnswerCheck } from "@/lib/contracts/checks";
import type { Answer, Json } from "@/lib/contracts/review";
import { isObject } from "./json";

/** Says what is wrong with an answer, or nothing. `evidence` is what that side had. */
export type Inspect = (answer: Answer, evidence: Json[]) => string | undefined;

const FORMATS: FormatName[] = ["date", "time", "date-time", "duration", "email", "uri", "uuid", "ipv4", "ipv6"];

/** RE2 matches in linear time, so no answer can stall an import. Ajv tells patterns apart by `toString`. */
const linearRegExp = Object.assign((pattern: string) => RE2JS.compile(RE2JS.translateRegExp(pattern)), { code: "re2" });
const AJV_OPTIONS: Options = { code: { regExp: linearRegExp }, strictTypes: false, strictTuples: false, logger: false };

function validatorOf(schema: Record<string, Json>): (value: Json, name: string) => string | undefined {
  const isDraft7 = typeof schema.$schema === "string" && schema.$schema.includes("draft-07");
  const ajv = addFormats(isDraft7 ? new Ajv(AJV_OPTIONS) : new Ajv2020(AJV_OPTIONS), FORMATS);
  const validate = ajv.compile({ ...schema, $async: false });
  // A schema that only refers to itself compiles, and then never returns.
  validate({});
  return (value, dataVar) => (validate(value) ? undefined : ajv.errorsText(validate.errors, { dataVar }));
}

function jsonIn(output: Json): Json {
  try {
    return typeof output === "string" ? (JSON.parse(output) as Json) : output;
  } catch {
    return output;
  }
}

function textsIn(value: Json): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  return [...(isObject(value) ? Object.keys(value) : []), ...Object.values(value).flatMap(textsIn)];
}

function firstOf<Item>(items: Item[], complain: (item: Item) => string | undefined): string | undefined {
  return items.map(complain).find(Boolean);
}

/** A turn that only calls tools has no text to hold to a schema, or to cite in. */
function onlyCalls({ output, toolCalls }: Answer): boolean {
  return output === "" && toolCalls.length > 0;
}

/** A passage is cited by its number, id or title. */
function namesOf(evidence: Json[]): Set<string> {
  const names = evidence.flatMap((passage, index) => [
    index + 1,
    ...(isObject(passage) ? [passage.id, passage.title] : []),
  ]);
  return new Set(names.flatMap((name) => (name === undefined ? [] : textsIn(name))));
}

/** Throws if the check's schema or pattern is not valid. */
export function compileCheck(check: AnswerCheck): Inspect {
  switch (check.type) {
    case "schema": {
      const validate = validatorOf(check.schema);
      return (answer) => (onlyCalls(answer) ? undefined : validate(jsonIn(answer.output), "The output"));
    }
    case "tools":
      return ({ toolCalls }) =>
        firstOf(toolCalls, ({ name }) =>
          check.allow.includes(name) ? undefined : `It calls ${name}, which is not allowed`,
        );
    case "arguments": {
      const validate = validatorOf(check.schema);
      return ({ toolCalls }) =>
        firstOf(toolCalls, (call) => (call.name === check.tool ? validate(call.arguments, call.name) : undefined));
    }
    case "order":
      return ({ toolCalls }) =>
        toolCalls.find(({ name }) => name === check.tool || name === check.after)?.name === check.tool
          ? `It calls ${check.tool} without first calling ${check.after}`
          : undefined;
    case "forbidden": {
      const pattern = RE2JS.compile(check.pattern);
      return ({ output, toolCalls }) => {
        const values = [output, ...toolCalls.map((call) => call.arguments)];
        const asJson = values.flatMap((value) =>
          typeof value === "string" ? [] : [JSON.stringify(value), JSON.stringify(value, null, 1)],
        );
        const texts = [...textsIn(values), ...asJson];
        const culprit = texts.find((text) => pattern.test(text));
        return culprit === undefined ? undefined : `It holds “${pattern.exec(culprit)?.[0]}”`;
      };
    }
    case "citations": {
      const pattern = RE2JS.compile(check.pattern);
      return (answer, evidence) => {
        const known = namesOf(evidence);
        const cited = textsIn(answer.output).flatMap((text) =>
          [...pattern.matchAll(text)].map((match) => match[1] ?? match[0]),
        );
        const invented = cited.find((name) => !known.has(name));
        if (invented !== undefined) return `It cites “${invented}”, which is not in its evidence`;
        const needed = onlyCalls(answer) ? 0 : Math.min(check.atLeast, evidence.length);
        const count = new Set(cited).size;
        return count < needed ? `It cites ${count} of the ${needed} passages required` : undefined;
      };
    }
  }
}
