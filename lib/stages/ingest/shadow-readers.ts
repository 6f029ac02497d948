import { type IMPORT_KINDS, JudgeVerdict, Side } from "@/lib/contracts/imports";
import { importedKeysOf } from "@/lib/contracts/judge";
import { storableExcerpt } from "@/lib/contracts/primitives";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { HumanVerdict } from "@/lib/contracts/shadow-record";
import { plural } from "@/lib/contracts/wording";
import { plainText } from "@/lib/rules/answers";
import { pairClassesOf } from "@/lib/rules/pair-classes";
import { pairRowsFor } from "@/lib/rules/pair-rows";
import type { Row } from "./files/row";
import { readPair } from "./read-pair";
import { attributeReader, type RowReader, strangers, TIME_LOOKALIKES } from "./row-reader";

const RUN_FIELDS = ["output", "status", "toolCalls", "evidence", "latencyMs", "costUsd"];

function readRemark(row: Row, field: string): string | undefined {
  const remark = row.raw(field);
  return typeof remark === "string" && remark.trim() ? storableExcerpt(plainText(remark).trim(), 4000) : undefined;
}

/** The plan as it bears on a file's columns: it names the oversampled slices, and none that Docket works out itself. */
function askingOfFile(definition: ShadowDefinition): ShadowDefinition {
  const isGiven = ({ attribute }: { attribute: string }): boolean => !(attribute in pairClassesOf(definition));
  const rules = [...definition.eligibility, ...(definition.review.oversample ?? [])];
  return { ...definition, segments: definition.segments.filter(isGiven), eligibility: rules.filter(isGiven) };
}

export function shadowReaders(definition: ShadowDefinition): Record<(typeof IMPORT_KINDS.shadow)[number], RowReader> {
  const { fields: attributes, read: readAttributes, notes } = attributeReader(askingOfFile(definition));
  const rowsOf = pairRowsFor(definition);
  const judges = strangers(
    importedKeysOf(definition.judges),
    (name, rows) => `The definition names no imported judge "${name}", so ${plural(rows, "verdict")} will not be used.`,
  );
  const readJudgment = (row: Row, key: string, prefix = ""): ["judgment", Record<string, unknown>] => [
    "judgment",
    {
      key,
      judge: judges.match(row.id(`${prefix}judge`)),
      first: row.choice(`${prefix}first`, Side.options),
      verdict: row.choice(`${prefix}verdict`, JudgeVerdict.options),
      reason: readRemark(row, `${prefix}reason`),
    },
  ];

  return {
    pairs: {
      fields: [
        ...["id", "unit", "time", "inclusionProbability", "input", "evidence", "judgments", ...attributes],
        ...Side.options.flatMap((side) => [side, ...RUN_FIELDS.map((field) => `${side}.${field}`)]),
      ],
      expected: attributes,
      lookalikes: {
        time: TIME_LOOKALIKES,
        unit: ["thread", "conversation", "session", definition.unit].flatMap((name) => [name, `${name}_id`]),
      },
      read(row, id) {
        const key = id ?? row.id("id");
        const judgments = row.children("judgments").map((child) => readJudgment(child, key, "judgments."));
        const { pair, failures } = rowsOf(readPair(row, key, readAttributes(row)));
        return [
          ["pair", pair],
          ...failures.map((failure): ["failure", typeof failure] => ["failure", failure]),
          ...judgments,
        ];
      },
      notes: () => [...notes(), ...judges.notes()],
    },
    judgments: {
      fields: ["id", "judge", "first", "verdict", "reason"],
      expected: [],
      read: (row) => [readJudgment(row, row.id("id"))],
      notes: judges.notes,
    },
    labels: {
      fields: ["id", "reviewer", "verdict", "note"],
      expected: [],
      read: (row) => [
        [
          "label",
          {
            key: row.id("id"),
            reviewer: row.id("reviewer"),
            verdict: row.choice("verdict", HumanVerdict.options),
            note: readRemark(row, "note"),
          },
        ],
      ],
    },
    feedback: {
      fields: ["id", "value", "time"],
      expected: [],
      read(row) {
        const [value, time] = [row.require("value", row.number("value")), row.require("time", row.time("time"))];
        return [["outcome", { key: null, unit: row.id("id"), name: "feedback", value, time }]];
      },
      notes: () => (definition.feedback ? [] : ["The plan sets no feedback.window, so these rows will not be used."]),
    },
  };
}
