import type { ReactNode } from "react";
import type { ForkView } from "@/lib/contracts/forks";
import { describeStop } from "@/lib/contracts/safety";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { VersionView } from "@/lib/contracts/version";
import { formatCount, formatTime, plural } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { CodeBlock } from "../ui/code";
import { Facts } from "../ui/facts";
import { Notice } from "../ui/notice";
import { Progress } from "../ui/progress";

function snippetOf({ key, safety }: ShadowDefinition, url: string): string {
  return `import { createDocket } from "docket-sdk";

const docket = createDocket({ url: ${JSON.stringify(url)}, key: ingestKey });
const shadow = docket.shadow(${JSON.stringify(key)}, {
  tools: { search: { kind: "read" }, refund: { kind: "mutating", fixture: { ok: true } } },
  candidate: async ({ input, evidence, config, callTool }) => ({ output: await answer(input, config, callTool) }),
});

// Once production has answered. Only ${safety?.fields.join(", ")} of the request is copied.
shadow.fork({ id, unit, flow: ${JSON.stringify(safety?.flows.eligible[0])}, request, evidence, production: { output, toolCalls, latencyMs } });`;
}

function Collection({
  fork,
  definition,
  isRunning,
}: {
  fork: ForkView;
  definition: ShadowDefinition;
  isRunning: boolean;
}): ReactNode {
  const { pairs, waitingHalves, expired, corrupted, rejected, steps } = fork;
  const planned = definition.plan.pairs ?? 0;
  const seen = Object.values(steps).reduce((total, count) => total + count);
  return (
    <Card title="Collection" hint={`${formatCount(pairs)} of ${plural(planned, "planned pair")}.`}>
      <Progress label="Pairs collected" value={pairs} total={planned} />
      <Facts
        facts={{
          Ends:
            isRunning &&
            `Once it has them, from ${formatTime(fork.earliestEndAt)}. At the latest on ${formatTime(fork.latestEndAt)}.`,
          "Last pair": fork.lastPairAt ? formatTime(fork.lastPairAt) : "None yet",
          Today:
            isRunning && `${formatCount(fork.today)} of a quota of ${formatCount(definition.safety?.quota.daily ?? 0)}`,
          Requests:
            seen > 0 &&
            `Of ${formatCount(seen)}: ${formatCount(steps.ineligible)} not eligible, ${formatCount(steps.unsampled)} not sampled, ${formatCount(steps.overQuota)} over the quota, ${formatCount(steps.forked)} forked`,
          Halves: `${formatCount(waitingHalves)} waiting, ${formatCount(expired)} expired, ${formatCount(corrupted)} corrupted, ${formatCount(rejected)} rejected`,
          Text: fork.erased ? "Erased, as the safety contract requires" : `To be erased on ${formatTime(fork.eraseAt)}`,
        }}
      />
      {isRunning &&
        fork.rejections.map(({ what, at, rejection }, index) => (
          <Notice key={index} tone="warn">
            {what}, {formatTime(at)}: {rejection}
          </Notice>
        ))}
    </Card>
  );
}

export function ForkCards({ view: { fork, definition, state } }: { view: VersionView }): ReactNode {
  if (!fork || definition.kind !== "shadow") return null;
  const isRunning = state === "running";
  return (
    <>
      {fork.stop && (
        <Notice tone="bad">
          Stopped for safety, on {describeStop(fork.stop.condition)}. {fork.stop.detail}
        </Notice>
      )}
      <Collection {...{ fork, definition, isRunning }} />
      {isRunning && (
        <Card title="Connect the application" hint="It needs an ingest key, which an admin creates on the Admin page.">
          <details open={!fork.lastPairAt}>
            <summary className="text-muted hover:text-ink mb-2 w-fit">The code</summary>
            <CodeBlock>
              {definition.traffic === "assigned"
                ? snippetOf(definition, fork.url)
                : `POST ${fork.url}/api/v1/pairs\n{ "experiment": ${JSON.stringify(definition.key)}, "version": …, "pairs": […] }`}
            </CodeBlock>
          </details>
        </Card>
      )}
    </>
  );
}
