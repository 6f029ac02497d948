import clsx from "clsx";
import type { ReactNode } from "react";
import type { SealedRecord } from "@/lib/contracts/record";
import { ACTION_NAMES, formatList, plural } from "@/lib/contracts/wording";
import { ACTION_LOOKS } from "../status";
import { TINT } from "../ui/tone";

function caveatsOf({ checks, retrospective, solo, killed, earlierVersions }: SealedRecord): string[] {
  const warnings = checks.filter(({ status }) => status === "warn").length;
  const earlier = earlierVersions.map(
    ({ version, recommendation }) =>
      `version ${version} (${recommendation ? ACTION_NAMES[recommendation].toLowerCase() : "no record"})`,
  );
  return [
    warnings > 0 && `${plural(warnings, "quality check warns", "quality checks warn")}; see below.`,
    retrospective && "Retrospective: the data was imported, so Docket cannot show that the plan came before it.",
    solo && "The second-person rules were lifted for this version.",
    killed && "Collection was ended with the kill switch.",
    earlier.length > 0 && `Tried before as ${formatList(earlier)}.`,
  ].filter((caveat) => caveat !== false);
}

export function Recommendation({ record }: { record: SealedRecord }): ReactNode {
  const { action, summary } = record.recommendation;
  const { tone, Icon } = ACTION_LOOKS[action];
  return (
    <section
      aria-label="Recommendation"
      className={clsx("space-y-2 rounded-xl border border-current/20 p-5 sm:p-6", TINT[tone])}
    >
      <h2 className="flex items-center gap-1.5 text-xs font-semibold tracking-wide uppercase">
        <Icon className="size-4" /> The record recommends
      </h2>
      <p className="text-ink max-w-4xl text-lg leading-snug font-medium wrap-anywhere sm:text-xl">{summary}</p>
      <p className="text-muted">{caveatsOf(record).join(" ")}</p>
    </section>
  );
}
