"use client";

import type { ReactNode } from "react";
import { baselinePath } from "@/lib/contracts/draft-text";
import type { Metric } from "@/lib/contracts/metric";
import { TRAFFIC_NAMES } from "@/lib/contracts/plan-sentences";
import { Card } from "../ui/card";
import { ConfigFields } from "./config-fields";
import { listAt, useDraft } from "./draft-fields";
import { ChoiceField, ListField, LongField, Row, RulesField, SwitchField, TextField } from "./fields";
import { MetricsSection, scaleOf } from "./metric-fields";
import { ChecksSection, JudgesSection, ReviewSection } from "./shadow-fields";
import { SafetySection } from "./safety-fields";

const STOPPING_RULES = { group_sequential: "Group-sequential", confidence_sequence: "Confidence sequence" };

function QuestionSection({ isKeyFixed }: { isKeyFixed: boolean }): ReactNode {
  return (
    <Card title="The question">
      <Row>
        <TextField path={["title"]} label="Title" />
        <TextField
          path={["key"]}
          label="Key"
          readOnly={isKeyFixed}
          hint="Its name in addresses and commands, for good."
        />
      </Row>
      <LongField path={["hypothesis"]} label="Hypothesis" hint="What you expect to change, and why." />
      <Row>
        <TextField path={["owner"]} label="Owner’s email" placeholder="Whoever drafts it" />
        <TextField path={["operator"]} label="Operator’s email" hint="Optional. They can use the kill switch too." />
      </Row>
    </Card>
  );
}

function AudienceSection({ isAb }: { isAb: boolean }): ReactNode {
  const draft = useDraft();
  const isLive = draft.get(["traffic"]) !== "imported";
  return (
    <Card title="Who takes part">
      <Row>
        <TextField
          path={["unit"]}
          label="Unit"
          hint={
            isAb
              ? "What gets one variant and keeps it: an account, a user, a session."
              : "What groups related requests, such as a thread."
          }
        />
        <ChoiceField path={["traffic"]} label="Traffic" options={TRAFFIC_NAMES} fallback="assigned" />
      </Row>
      <RulesField path={["eligibility"]} noun="Eligibility rule" />
      {isAb && (isLive || listAt(draft, ["ramp"]).length > 0) && (
        <ListField path={["ramp"]} noun="Ramp stage" blank={{ enrol: 1 }}>
          {(stage) => (
            <Row>
              <TextField path={[...stage, "enrol"]} as="percent" label="Enrol (%)" />
              <TextField path={[...stage, "hold"]} label="Hold for" placeholder="1d" />
            </Row>
          )}
        </ListField>
      )}
    </Card>
  );
}

function SegmentsSection(): ReactNode {
  return (
    <Card title="Segments" hint="Optional. Clear harm in a segment that you name now blocks shipping.">
      <ListField path={["segments"]} noun="Segment" blank={{}}>
        {(segment) => (
          <>
            <Row>
              <TextField path={[...segment, "attribute"]} label="Attribute" placeholder="language" />
              <TextField path={[...segment, "values"]} as="list" label="Values" placeholder="en, de" />
            </Row>
            <SwitchField path={[...segment, "exploratory"]} label="Exploratory: show it, but let it decide nothing" />
            <SwitchField
              path={[...segment, "routable"]}
              label="Routable: leave a losing value out of the rollout, and ship the rest"
            />
          </>
        )}
      </ListField>
    </Card>
  );
}

function ErrorRates(): ReactNode {
  return (
    <Row>
      <TextField
        path={["plan", "power"]}
        as="percent"
        label="Power (%)"
        placeholder="80"
        hint="The chance of seeing an effect that is there."
      />
      <TextField
        path={["plan", "alpha"]}
        as="percent"
        label="α (%)"
        placeholder="5"
        hint="The chance of seeing one that is not."
      />
    </Row>
  );
}

function AbSections(): ReactNode {
  const draft = useDraft();
  const metrics = listAt(draft, ["metrics"]) as Metric[];
  const index = metrics.findIndex(({ role }) => role === "primary");
  const primary = metrics[index];
  const { as, level, change } = scaleOf(primary);
  const isLive = draft.get(["traffic"]) !== "imported";
  return (
    <>
      <Card title="What changes" hint="The first variant is the control. Change one thing at a time.">
        <ListField path={["variants"]} noun="Variant" blank={{}}>
          {(variant) => (
            <>
              <Row>
                <TextField path={[...variant, "key"]} label="Name" hint="As your data spells it." />
                <TextField
                  path={[...variant, "weight"]}
                  as="number"
                  label="Weight"
                  placeholder="1"
                  hint="Relative to the others."
                />
              </Row>
              <ConfigFields path={[...variant, "config"]} />
            </>
          )}
        </ListField>
      </Card>
      <AudienceSection isAb />
      <MetricsSection />
      <SegmentsSection />
      <Card title="Size and stopping" hint="The planner works out the units from these.">
        <Row>
          <TextField
            path={baselinePath(primary, index)}
            as={as}
            label={`Baseline${level}`}
            hint="The primary metric today."
          />
          <TextField
            path={["plan", "minimumEffect"]}
            as={as}
            label={`Minimum effect${change}`}
            hint="The least that is worth shipping."
          />
          {primary && primary.type !== "proportion" && (
            <TextField
              path={["metrics", index, "sd"]}
              as={as}
              label="Standard deviation"
              hint="Of the primary, between units."
            />
          )}
        </Row>
        <ErrorRates />
        <Row>
          <TextField path={["plan", "units"]} as="number" label="Units" placeholder="As the primary needs" />
          <TextField path={["plan", "unitsPerDay"]} as="number" label="New units a day" />
          <TextField path={["plan", "minimumRuntime"]} label="Minimum runtime" placeholder={isLive ? "7d" : "None"} />
          {(isLive || draft.get(["plan", "looks"]) !== undefined) && (
            <TextField
              path={["plan", "looks"]}
              as="number"
              label="Looks"
              placeholder="4"
              hint="More allow an early stop."
            />
          )}
        </Row>
        <Row>
          <ChoiceField
            path={["plan", "stopping"]}
            label="Stopping rule"
            options={STOPPING_RULES}
            fallback="group_sequential"
          />
          <TextField path={["plan", "duration"]} label="Fixed duration" hint="For few tenants: one look, at its end." />
          {isLive && <TextField path={["plan", "lateness"]} label="Events may be late by" placeholder="24h" />}
        </Row>
      </Card>
    </>
  );
}

function ShadowSections(): ReactNode {
  return (
    <>
      <Card title="What changes" hint="Reviewers never see these. Names of models are masked in the answers too.">
        {["Production", "Candidate"].map((side) => (
          <div key={side} role="group" aria-label={side} className="space-y-3 rounded-lg border p-4">
            <p className="font-semibold">{side}</p>
            <ConfigFields path={[side.toLowerCase(), "config"]} />
          </div>
        ))}
      </Card>
      <AudienceSection isAb={false} />
      <SafetySection />
      <ReviewSection />
      <JudgesSection />
      <ChecksSection />
      <Card title="What it takes to ship" hint="A checklist: each boundary that you set must pass by itself.">
        <Row>
          <TextField
            path={["policy", "preferenceLowerBound"]}
            as="percent"
            label="Preference above (%)"
            placeholder="50"
            hint="Under 50 asks for “not much worse”."
          />
          <TextField path={["policy", "maxErrorRate"]} as="percent" label="Error rate below (%)" />
        </Row>
        <Row>
          <TextField path={["policy", "maxP95LatencyIncrease"]} as="percent" label="p95 latency rises under (%)" />
          <TextField path={["policy", "maxCostRatio"]} as="number" label="Cost under (× production’s)" />
        </Row>
        <SwitchField path={["policy", "requireCurrentJudge"]} label="Every judge’s calibration must be current" />
      </Card>
      <SegmentsSection />
      <Card title="Size" hint="The planner works out the labels from these.">
        <Row>
          <TextField
            path={["plan", "expectedPreference"]}
            as="percent"
            label="Expected preference (%)"
            hint="How often you think the candidate wins."
          />
          <TextField path={["plan", "pairs"]} as="number" label="Pairs to collect" />
        </Row>
        <ErrorRates />
      </Card>
    </>
  );
}

export function GuidedForm({ isKeyFixed }: { isKeyFixed: boolean }): ReactNode {
  return (
    <div className="space-y-6">
      <QuestionSection isKeyFixed={isKeyFixed} />
      {useDraft().get(["kind"]) === "shadow" ? <ShadowSections /> : <AbSections />}
    </div>
  );
}
