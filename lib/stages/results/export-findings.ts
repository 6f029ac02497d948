import { stringify } from "csv-stringify/sync";
import type { AbAnalysis } from "@/lib/contracts/ab-record";
import type { Slice } from "@/lib/contracts/definition";
import type { Actor } from "@/lib/contracts/people";
import type { Interval } from "@/lib/contracts/primitives";
import { conflict, Refusal } from "@/lib/contracts/refusal";
import type { Operation, Preference, ShadowAnalysis } from "@/lib/contracts/shadow-record";
import { readResult } from "./read-record";

/** Every row of one kind has the same keys, in the order of the columns. What is not known is blank, never 0. */
type Row = Record<string, string | number | boolean | undefined>;

function intervalCells(interval: Partial<Interval> | null | undefined, prefix = ""): Row {
  return {
    [`${prefix}estimate`]: interval?.estimate,
    [`${prefix}lower`]: interval?.lower,
    [`${prefix}upper`]: interval?.upper,
  };
}

function segmentCells(slice?: Slice | null): Row {
  return { segment_attribute: slice?.attribute, segment_value: slice?.value, exploratory: slice?.exploratory };
}

function abRows({ findings, definition }: AbAnalysis): Row[] {
  return findings.map((finding) => {
    const figures = finding.status === "estimated" ? finding : undefined;
    return {
      metric: finding.metric,
      role: definition.metrics.find(({ key }) => key === finding.metric)?.role,
      variant: finding.variant,
      ...segmentCells(finding.segment),
      status: finding.status,
      control_units: figures?.sums.control.units,
      variant_units: figures?.sums.variant.units,
      control_value: figures?.controlValue,
      variant_value: figures?.variantValue,
      confidence: figures?.confidence,
      ...intervalCells(figures?.effect, "effect_"),
      ...intervalCells(figures?.lift, "lift_"),
      direction: figures?.direction,
      margin: figures?.margin?.boundary,
      margin_scale: figures?.margin?.scale,
      margin_outcome: figures?.margin?.outcome,
    };
  });
}

type ShadowFinding = { finding: string; judge?: string; slice?: Slice; pairs?: number; labels?: number } & Partial<
  Interval & { status: string; confidence: number; production: number; candidate: number }
>;

function shadowRows(record: ShadowAnalysis): Row[] {
  const preferenceOf = (finding: string, preference: Preference): ShadowFinding => ({
    finding,
    pairs: record.pairs,
    ...preference,
  });
  const findings: ShadowFinding[] = [
    preferenceOf("preference", record.preference),
    preferenceOf("humanOnlyPreference", record.humanOnlyPreference),
    ...record.segments.map((slice) => ({ ...preferenceOf("preference", slice.preference), slice, pairs: slice.pairs })),
    ...record.judges.flatMap(({ key: judge, judgeOnlyPreference: estimate }) =>
      estimate === null ? [] : { finding: "judgeOnlyPreference", judge, status: "estimated", estimate },
    ),
    ...Object.entries(record.operations).map(([finding, estimate]) => ({
      finding,
      ...estimate,
      ...record.levels[finding as Operation],
    })),
  ];
  return findings.map((each) => ({
    finding: each.finding,
    judge: each.judge,
    ...segmentCells(each.slice),
    status: each.status,
    pairs: each.pairs,
    labels: each.labels,
    production_value: each.production,
    candidate_value: each.candidate,
    confidence: each.confidence,
    ...intervalCells(each),
  }));
}

/** One row for each finding, with the record's own unrounded numbers. */
export async function exportFindings(actor: Actor, digest: string): Promise<string> {
  const { record, whySealIsBroken } = await readResult(actor, digest);
  // The page can show a warning beside the numbers. A spreadsheet would carry them on without it.
  if (whySealIsBroken)
    throw new Refusal(conflict("broken-seal", `This record's seal does not verify. ${whySealIsBroken}`));

  const { experiment, version, look } = record;
  const rows = record.kind === "ab" ? abRows(record) : shadowRows(record);
  return stringify(
    rows.map((row) => ({ experiment, version, look: look.number, final: look.final, ...row, record: digest })),
    { header: true, bom: true, escape_formulas: true, cast: { boolean: String } },
  );
}
