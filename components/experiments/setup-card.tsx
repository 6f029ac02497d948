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

function exposureSnippet({ key, traffic, variants }: AbDefinition, version: number): string {
  if (traffic === "assigned") {
    return `// Where the variant first matters. Branch on it; null means production.
const variant = docket.expose(${quoted(key)}, unit, attributes);`;
  }
  const keys = variants.map((variant) => quoted(variant.key));
  return `// Before branching on your own system's variant: ${formatList(keys, "disjunction")}.
docket.recordExposure({ experiment: ${quoted(key)}, version: ${version}, unit, variant, attributes });`;
}

function snippetOf({ definition, version, live }: Props): string {
  const attributes = [...attributesOf(definition).keys()].map(
    (name) => `\n  ${quoted(name)}: profile[${quoted(name)}],`,
  );
  return `import { createDocket } from "docket-sdk";

const docket = createDocket({ url: "${live.url}", key: process.env.DOCKET_KEY });

const unit = profile.id; // Of the ${definition.unit}.
const attributes = {${attributes.join("")}${attributes.length > 0 ? "\n" : ""}};

${exposureSnippet(definition, version)}

// For ${formatList(eventsReadBy(definition.metrics))}. Send 0 for "it did not happen".
docket.recordOutcome({ unitType: ${quoted(definition.unit)}, unit, name, value });`;
}

export function SetupCard(props: Props): ReactNode {
  const { live, isConnected } = props;
  const hasRejections = live.arrivals.some(({ rejection }) => rejection);
  return (
    <Card
      title="Connect the application"
      hint="It needs an ingest key from the Admin page, and the SDK, which is built from Docket’s sdk folder."
    >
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
