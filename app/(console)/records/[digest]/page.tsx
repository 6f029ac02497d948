import { Download } from "lucide-react";
import Link from "next/link";
import { signedInPage } from "@/app/signed-in";
import { Configurations } from "@/components/experiments/configurations";
import { versionApi, versionPage } from "@/components/paths";
import { AbEffects, ArmCounts } from "@/components/results/ab-results";
import { Checklist } from "@/components/results/checklist";
import { DecisionCard } from "@/components/results/decision-card";
import { FollowUps } from "@/components/results/follow-ups";
import { Recommendation } from "@/components/results/recommendation";
import { SealCard } from "@/components/results/seal-card";
import { ShadowEffects } from "@/components/results/shadow-results";
import { TallyCard } from "@/components/results/tally-card";
import { KIND_NAMES } from "@/components/status";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { planSentences } from "@/lib/contracts/plan-sentences";
import { Digest } from "@/lib/contracts/primitives";
import { asSentence } from "@/lib/contracts/wording";
import { readResult } from "@/lib/stages/results/read-record";

export default signedInPage(async (actor, { digest }) => {
  const result = await readResult(actor, parseOrRefuse(Digest, `sha256:${digest}`));
  const { record, whyHidden, whySealIsBroken } = result;
  const { experiment, version, definition, recommendation, checks } = record;
  const isTrusted = recommendation.action !== "investigate";
  const hasSeveralTreatments = record.kind === "ab" && record.arms.length > 2;
  const criteria = recommendation.criteria.map(({ variant, title, message, status }) => ({
    title: hasSeveralTreatments ? `${variant}: ${title}` : title,
    // An A/B criterion opens with a metric's own name.
    message: record.kind === "ab" ? `${message}.` : asSentence(message),
    status,
  }));

  return (
    <>
      <PageHeader
        title={definition.title}
        above={
          <p>
            Sealed record · {KIND_NAMES[record.kind]} ·{" "}
            <Link className="link" prefetch={false} href={versionPage(record)}>
              {experiment}, version {version}
            </Link>
          </p>
        }
        actions={
          !whyHidden && (
            <a
              className={buttonClass()}
              href={`/api/v1/${versionApi(record, "record")}`}
              download={`${experiment}-v${version}.json`}
            >
              <Download /> JSON
            </a>
          )
        }
      />
      {whySealIsBroken && (
        <Notice tone="bad">This record’s seal does not verify against this server’s key. {whySealIsBroken}</Notice>
      )}
      <Recommendation record={record} />
      <DecisionCard {...result} />
      {actor.roles.includes("owner") && <FollowUps {...result} />}

      <div className={`grid items-start gap-6 ${isTrusted ? "lg:grid-cols-2" : ""}`}>
        {isTrusted && (
          <Card flush title="Criteria" hint="As approved. A whole interval must clear its boundary to pass.">
            <Checklist items={criteria} />
          </Card>
        )}
        <Card flush title="Quality checks" hint="If one fails, the record holds no result.">
          <Checklist items={checks} />
        </Card>
      </div>

      {isTrusted && (record.kind === "ab" ? <AbEffects record={record} /> : <ShadowEffects record={record} />)}

      <div className="gap-6 *:mb-6 *:break-inside-avoid lg:columns-2">
        {record.kind === "ab" && <ArmCounts record={record} />}
        {record.tallies.map(({ key, ...tally }) => (
          <TallyCard key={key} {...tally} />
        ))}
      </div>
      <Card title="The approved plan">
        <Facts facts={planSentences(definition)} />
        {whyHidden ? <Notice>{whyHidden.message}</Notice> : <Configurations definition={definition} />}
      </Card>
      <SealCard record={record} isIntact={!whySealIsBroken} />
    </>
  );
});
