"use client";

import type { ReactNode } from "react";
import { CLASS_NAMES } from "@/lib/contracts/catalogue";
import type { Path } from "@/lib/contracts/draft-text";
import type { Metric } from "@/lib/contracts/metric";
import { nameOf, scalesOf } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { Select } from "../ui/field";
import { listAt, useDraft } from "./draft-fields";
import { ChoiceField, ErrorAt, ListField, Row, RulesField, SwitchField, TextField, useAppend } from "./fields";

const TYPES = {
  proportion: "Share of units with the event",
  mean: "Total for each unit",
  average: "Average of all events",
  ratio: "One total over another",
  quantile: "A quantile, such as p95",
};
const ROLES = {
  primary: "Primary: decides",
  guardrail: "Guardrail: can block",
  secondary: "Secondary",
  diagnostic: "Diagnostic",
};

/** A share is typed as a percentage, and anything else in its own unit. */
export function scaleOf(metric: unknown): { as: "percent" | "number"; level: string; change: string } {
  const isShare = metric !== undefined && scalesOf(metric as Metric).value === "share";
  return isShare ? { as: "percent", level: " (%)", change: " (points)" } : { as: "number", level: "", change: "" };
}

/** What a metric measures. The catalogue and a draft edit the same fields. */
export function ContractFields({ path, isKeyFixed }: { path: Path; isKeyFixed?: boolean }): ReactNode {
  const at = (field: string): Path => [...path, field];
  const type = useDraft().get(at("type"));
  const clearOthers = (): [Path, unknown][] => ["per", "quantile", "above"].map((field) => [at(field), undefined]);
  return (
    <div className="space-y-3">
      <Row>
        <TextField path={at("key")} label="Key" readOnly={isKeyFixed} />
        <TextField path={at("title")} label="Name" />
        <ChoiceField path={at("class")} label="Class" options={{ "": "None", ...CLASS_NAMES }} />
      </Row>
      <Row>
        <ChoiceField path={at("type")} label="Type" options={TYPES} also={clearOthers} />
        <TextField path={at("event")} label="Event (numerator)" />
        {type === "ratio" && <TextField path={at("per")} label="Per (denominator)" />}
        {type === "quantile" && <TextField path={at("quantile")} as="percent" label="Percentile" placeholder="95" />}
        {type !== "ratio" && type !== "quantile" && (
          <TextField path={at("above")} as="number" label="Count only above" hint="Optional, such as a slow request." />
        )}
      </Row>
      <Row>
        <ChoiceField path={at("better")} label="Better is" options={{ higher: "Higher", lower: "Lower" }} />
        <TextField path={at("window")} label="Attribution window" placeholder="3d" />
        <TextField path={at("unit")} label="Aggregated by" placeholder="The assigned unit" />
      </Row>
      <RulesField path={at("exclude")} noun="Exclusion" />
    </div>
  );
}

type DisclosureProps = { summary: string; needsAttention: boolean; children: ReactNode };

/** Opened by hand, so that it does not snap shut on someone who has just fixed the error. */
function Disclosure({ summary, needsAttention, children }: DisclosureProps): ReactNode {
  return (
    <details ref={(details) => void (details && needsAttention && (details.open = true))}>
      <summary className="text-muted hover:text-ink mb-2 w-fit">{summary}</summary>
      {children}
    </details>
  );
}

const ADJUSTMENTS = ["cap", "prePeriod", "covariate", "correlation"];

function Adjustments({ path }: { path: Path }): ReactNode {
  const { get, errorAt } = useDraft();
  const at = (field: string): Path => [...path, field];
  const isOffered = ["mean", "average", "ratio"].includes(get(at("type")) as string);
  if (!isOffered && ADJUSTMENTS.every((field) => get(at(field)) === undefined)) return null;
  return (
    <Disclosure summary="Narrow its interval" needsAttention={ADJUSTMENTS.some((field) => errorAt(at(field)))}>
      <Row>
        <TextField path={at("prePeriod")} label="Pre-period" placeholder="14d" hint="Adjusts for each unit’s past." />
        <TextField path={at("covariate")} label="Covariate" hint="Optional: an event that holds that past." />
        <TextField path={at("correlation")} as="number" label="Correlation" hint="With the past, for the planner." />
        <TextField path={at("cap")} as="percent" label="Cap at percentile" placeholder="99" hint="For heavy tails." />
      </Row>
    </Disclosure>
  );
}

function MetricFields({ path }: { path: Path }): ReactNode {
  const { get, errorAt } = useDraft();
  const at = (field: string): Path => [...path, field];
  const role = get(at("role"));
  const { as, level, change } = scaleOf(get(path));
  const needsAttention = ["key", "type", "event", "per", "quantile", "better", "window", "unit"].some((field) =>
    errorAt(at(field)),
  );
  return (
    <>
      <Row>
        <ChoiceField path={at("role")} label="Role" options={ROLES} />
        {(role === "guardrail" || role === "primary") && (
          <>
            <TextField
              path={at("margin")}
              as={as}
              label={`Margin${change}`}
              hint={role === "primary" ? "Optional: asks only for “not worse”." : "The most harm that you accept."}
            />
            <TextField
              path={at("relativeMargin")}
              as="percent"
              label="Or relative (%)"
              hint="Of the control’s value."
            />
          </>
        )}
        {role === "guardrail" && (
          <>
            <TextField path={at("baseline")} as={as} label={`Usual value${level}`} hint="For the planner." />
            {get(at("type")) !== "proportion" && (
              <TextField path={at("sd")} as={as} label="Standard deviation" hint="Between units, for the planner." />
            )}
          </>
        )}
      </Row>
      {(get(["traffic"]) !== "imported" || get(at("abort")) === true) && (
        <SwitchField path={at("abort")} label="Abort the test if the treatment clearly has more of these" />
      )}
      {get(at("abort")) === true && (
        <Row>
          <TextField
            path={at("toleratedRatio")}
            as="number"
            label="Tolerated multiple"
            placeholder="1"
            hint="Of the control’s incident rate."
          />
        </Row>
      )}
      <Adjustments path={path} />
      <ErrorAt path={at("use")} />
      <Disclosure summary="What it measures" needsAttention={needsAttention}>
        <ContractFields path={path} />
      </Disclosure>
    </>
  );
}

export function MetricsSection(): ReactNode {
  const draft = useDraft();
  const append = useAppend(["metrics"]);
  const metrics = listAt(draft, ["metrics"]) as Metric[];
  const unused = draft.catalogue.filter(({ key }) => !metrics.some((metric) => metric.key === key));
  const role = metrics.some((metric) => metric.role === "primary") ? "secondary" : "primary";
  const choices = Object.fromEntries(unused.map((contract) => [`use:${contract.key}`, nameOf(contract)]));

  return (
    <Card
      title="Metrics"
      hint="One primary metric decides. Guardrails must show that nothing else got worse by more than their margin."
    >
      <ListField path={["metrics"]} noun="Metric" nameOf={(path) => String(nameOf(draft.get(path) as Metric) ?? "")}>
        {(path) => <MetricFields path={path} />}
      </ListField>
      <Select
        label="Add a metric"
        hideLabel
        value=""
        options={{ "": "Add a metric…", ...choices, own: "One that is not in the catalogue" }}
        onChange={({ target }) =>
          append(
            target.value === "own"
              ? { role, type: "proportion", better: "higher" }
              : { use: target.value.slice("use:".length), role },
          )
        }
      />
    </Card>
  );
}
