import Link from "next/link";
import { signedInPage } from "@/app/signed-in";
import { AgreementCard, ConfusionCard, HistoryCard, SlicesCard } from "@/components/judges/calibration-cards";
import { CurrencyBadge, judgePage } from "@/components/judges/figures";
import { TrialForm } from "@/components/judges/trial-form";
import { TrialsCard } from "@/components/judges/trials-card";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { listConnections } from "@/lib/accounts/connections";
import { DEFAULT_PROMPT } from "@/lib/contracts/judge";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Digest } from "@/lib/contracts/primitives";
import { formatCount, shortDigest } from "@/lib/contracts/wording";
import { readJudge } from "@/lib/stages/calibration/read-judges";

export default signedInPage(async (actor, params) => {
  const { digest, judge, rubric, current, why, latest, history, namesakes, trials } = await readJudge(
    actor,
    parseOrRefuse(Digest, `sha256:${params.digest}`),
  );
  const model = judge.source === "imported" ? null : judge;
  const form = actor.roles.includes("owner") && (
    <TrialForm
      baseline={digest}
      prompt={(trials[0]?.judge ?? model)?.prompt ?? DEFAULT_PROMPT}
      connections={(await listConnections(actor)).map(({ key, models }) => ({ key, models }))}
      isRunning={trials.some(({ finished }) => !finished)}
    />
  );
  const others = namesakes.map((other) => (
    <Link key={other} className="link me-3" prefetch={false} href={judgePage(other)}>
      {shortDigest(other)}
    </Link>
  ));

  return (
    <>
      <PageHeader
        title={judge.key}
        above={
          <>
            <CurrencyBadge current={current} /> Judge · latest figures from {latest.experiment}, version{" "}
            {latest.version}
          </>
        }
      >
        {why}
      </PageHeader>
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <AgreementCard {...latest} />
        <div className="min-w-0 space-y-6">
          <ConfusionCard {...latest} />
          <SlicesCard {...latest} />
        </div>
      </div>
      <HistoryCard history={history} />
      <TrialsCard trials={trials} form={form} />
      <Card title="What this judge is">
        <Facts
          facts={{
            Model: model?.model ?? "Its verdicts are imported, so Docket knows it only by its name and rubric.",
            Prompt: model?.prompt,
            Rubric: rubric,
            Settings:
              model &&
              `Up to ${formatCount(model.maxOutputTokens)} tokens a reply, at temperature ${model.temperature ?? "unset"}.`,
            Digest: <Code>{digest}</Code>,
            "Other versions": others.length > 0 && others,
          }}
        />
      </Card>
    </>
  );
});
