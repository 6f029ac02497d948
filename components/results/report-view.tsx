import Link from "next/link";
import type { ReactNode } from "react";
import { planSentences } from "@/lib/contracts/plan-sentences";
import type { MemberReport, Report } from "@/lib/contracts/results";
import { Configurations } from "../experiments/configurations";
import { recordPage } from "../paths";
import { Card } from "../ui/card";
import { Facts } from "../ui/facts";
import { Notice } from "../ui/notice";
import { DecisionBanner } from "./decision-banner";
import { DecisionCard } from "./decision-card";
import { Evidence } from "./evidence";
import { LookList } from "./look-list";
import { Recommendation } from "./recommendation";
import { SealCard } from "./seal-card";
import { Terms } from "./terms";

type Props = {
  report: Report | MemberReport;
  /** Of the record in the console, in full, so that a printout leads back to it. */
  address: string;
  /** What the reader can do next. It follows the decision. */
  children?: ReactNode;
};

/** A record from top to bottom, the same in the console and behind a share link. */
export function ReportView({ report, address, children }: Props): ReactNode {
  const { record, looks, whySealIsBroken } = report;
  const member = "whyHidden" in report ? report : null;
  const newest = looks.at(-1)!;

  return (
    <>
      {whySealIsBroken && (
        <Notice tone="bad">This record’s seal does not verify against this server’s key. {whySealIsBroken}</Notice>
      )}
      {newest.digest !== record.seal.digest && (
        <Notice tone="warn">
          A later look has replaced this one.{" "}
          {member && (
            <Link className="link" prefetch={false} href={recordPage(newest.digest)}>
              Read look {newest.number}
            </Link>
          )}
        </Notice>
      )}
      <DecisionBanner report={report} />
      <Recommendation report={report} />
      <DecisionCard report={report} mayDecide={member?.whyNotDecide === null} />
      {children}
      <Evidence record={record} />
      {member && <LookList report={report} />}
      <Card title="The approved plan">
        <Facts facts={planSentences(record.definition)} />
        {member?.whyHidden && <Notice>{member.whyHidden.message}</Notice>}
        <Configurations definition={record.definition} />
      </Card>
      <SealCard report={report} address={address} />
      <Terms kind={record.kind} />
    </>
  );
}
