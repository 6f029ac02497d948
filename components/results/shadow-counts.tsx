import type { ReactNode } from "react";
import type { ShadowAnalysis } from "@/lib/contracts/shadow-record";
import { formatCount, formatTime, formatValue } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { Table } from "../ui/table";

export function RawCounts({ tallies, judges, coverage }: ShadowAnalysis): ReactNode {
  const row = (name: string, key: string, ...columns: string[][]): ReactNode[][] => {
    const states = tallies.find((tally) => tally.key === key)?.states;
    const cells = columns.map((keys) => {
      const members = states?.filter((state) => keys.includes(state.key)) ?? [];
      const [count, weighted] = members.reduce(
        ([count, share], state) => [count + state.count, share + (state.weighted ?? 0)],
        [0, 0],
      );
      return members.length === 0 ? (
        "–"
      ) : (
        <span key={keys[0]}>
          <span className="font-medium">{formatCount(count)}</span>{" "}
          <span className="text-muted block text-xs">{formatValue(weighted, "share")}</span>
        </span>
      );
    });
    return states ? [[name, ...cells]] : [];
  };
  const period = coverage ? ` From ${formatTime(coverage.from)} to ${formatTime(coverage.to)}.` : "";
  return (
    <Card
      flush
      title="Raw counts"
      hint={`Pairs, and beneath them their share of the traffic that the row covers.${period}`}
    >
      <Table
        caption="Raw counts"
        columns={["Decided by", "Candidate wins", "Production wins", "Tie", "Abstained", "Invalid", "Unknown"]}
        figures={6}
        rows={[
          ...row(
            "Reviewers, on the sample",
            "labels",
            ["candidate"],
            ["production"],
            ["tie", "split"],
            ["abstain"],
            [],
            ["skipped"],
          ),
          ...judges.flatMap(({ key }) =>
            row(key, `judge:${key}`, ["candidate"], ["production"], ["tie"], ["abstained"], ["invalid"], ["missing"]),
          ),
          ...row(
            "Rule: a failed run, or identical answers",
            "pairs",
            ["production_failed"],
            ["candidate_failed"],
            ["identical", "both_failed"],
            [],
            [],
            ["unknown", "corrupted"],
          ),
        ]}
      />
    </Card>
  );
}
