import type { ReactNode } from "react";
import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { attributesOf } from "@/lib/contracts/definition";
import type { LiveView } from "@/lib/contracts/health";
import { eventsReadBy } from "@/lib/contracts/metric";
import { formatList, formatTime } from "@/lib/contracts/wording";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { CodeBlock } from "../ui/code";

type Props = { definition: AbDefinition; version: number; live: LiveView; isConnected: boolean };

const quoted = JSON.stringify;

function armSnippet({ key, traffic, variants }: AbDefinition): string {
  if (traffic !== "assigned") {
    const keys = variants.map((variant) => quoted(variant.key));
    return `const variant = flags.get(unit); // ${formatList(keys, "disjunction")}`;
  }
  return `// Off the request path. Repeat with If-None-Match and ?wait=30 to hear of a kill.
const { experiments } = await (await fetch(\`\${api}/assignment\`, { headers })).json();
const test = experiments.find(({ key }) => key === ${quoted(key)});

// For each request, with the SDK's createAssigner. No variant means production.
const variant = test && createAssigner(test)(unit, attributes).variant?.key;`;
}

function snippetOf({ definition, version, live }: Props): string {
  const attributes = [...attributesOf(definition).keys()].map(
    (name) => `\n  ${quoted(name)}: profile[${quoted(name)}],`,
  );
  return `const api = "${live.url}/api/v1";
const headers = { authorization: \`Bearer \${ingestKey}\` };
function send(event) {
  const body = JSON.stringify({ events: [{ ...event, time: new Date() }] });
  fetch(\`\${api}/events\`, { method: "POST", headers, body }).catch(console.error);
}
const attributes = {${attributes.join("")}${attributes.length > 0 ? "\n" : ""}};

${armSnippet(definition)}

// Before branching on the variant.
const where = { experiment: ${quoted(definition.key)}, version: ${version} };
if (variant) send({ type: "exposure", ...where, unit, variant, attributes });

// For ${formatList(eventsReadBy(definition.metrics))}. Send 0 for "it did not happen".
const id = crypto.randomUUID();
send({ type: "outcome", id, unitType: ${quoted(definition.unit)}, unit, name, value });`;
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
