import type { ReactNode } from "react";
import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { LiveView } from "@/lib/contracts/health";
import { eventsReadBy } from "@/lib/contracts/metric";
import { formatList, formatTime } from "@/lib/contracts/wording";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { CodeBlock } from "../ui/code";

type Props = { definition: AbDefinition; version: number; live: LiveView; isConnected: boolean };

function snippetOf({ definition, version, live }: Props): string {
  const { key, unit, traffic, variants, metrics, eligibility, segments } = definition;
  const quoted = (text: string): string => JSON.stringify(text);
  const attributes = [...new Set([...eligibility, ...segments].map(({ attribute }) => attribute))];
  const arm =
    traffic === "assigned"
      ? `import { createAssigner } from "docket-sdk";

// Fetch this again with If-None-Match and ?wait=30, to hear of a ramp or a kill at once.
const { experiments } = await (await docket("assignment")).json();
const test = experiments.find(({ key }) => key === ${quoted(key)});
const variant = test && createAssigner(test)(unit, attributes).variant?.key; // None: serve production.`
      : `const variant = flags.get(unit); // From your own system: ${formatList(
          variants.map((each) => each.key),
          "disjunction",
        )}.`;

  return `const docket = (path, init) =>
  fetch(\`${live.url}/api/v1/\${path}\`, { ...init, headers: { authorization: \`Bearer \${ingestKey}\` } });
const send = (event) =>
  docket("events", { method: "POST", body: JSON.stringify({ events: [{ ...event, time: new Date() }] }) });
const attributes = {${attributes.map((name) => ` ${quoted(name)}: profile[${quoted(name)}]`).join(",")} };

${arm}

// Before branching on the variant:
if (variant) send({ type: "exposure", experiment: ${quoted(key)}, version: ${version}, unit, variant, attributes });

// Wherever they happen, with 0 for "checked, and it did not":
${eventsReadBy(metrics)
  .map(
    (name) =>
      `send({ type: "outcome", id: crypto.randomUUID(), unitType: ${quoted(unit)}, unit, name: ${quoted(name)}, value });`,
  )
  .join("\n")}`;
}

export function SetupCard(props: Props): ReactNode {
  const { live, isConnected } = props;
  const hasRejections = live.arrivals.some(({ rejection }) => rejection);
  return (
    <Card title="Connect the application" hint="It needs an ingest key, which an admin creates on the Admin page.">
      <details open={!isConnected}>
        <summary className="text-muted hover:text-ink mb-2 w-fit">The code</summary>
        <CodeBlock>{snippetOf(props)}</CodeBlock>
      </details>
      <details open={!isConnected || hasRejections}>
        <summary className="text-muted hover:text-ink mb-2 w-fit">First events and latest rejections</summary>
        {live.arrivals.length === 0 && <p role="status">Waiting for the first event…</p>}
        <ul className="space-y-2">
          {live.arrivals.map(({ what, at, rejection }, index) => (
            <li key={index} className="flex justify-between gap-3 wrap-anywhere">
              <div>
                {what}
                <p className="text-muted text-xs">
                  {formatTime(at)}
                  {rejection && `: ${rejection}`}
                </p>
              </div>
              <Badge tone={rejection ? "bad" : "good"}>{rejection ? "Rejected" : "Stored"}</Badge>
            </li>
          ))}
        </ul>
      </details>
    </Card>
  );
}
