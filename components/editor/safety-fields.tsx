"use client";

import type { ReactNode } from "react";
import { Card } from "../ui/card";
import { useDraft } from "./draft-fields";
import { ErrorAt, LongField, Row, SwitchField, TextField } from "./fields";

const SEPARATE = ["credentials", "network", "queue", "database", "memory"];

export function SafetySection(): ReactNode {
  const draft = useDraft();
  if (draft.get(["traffic"]) === "imported" && draft.get(["safety"]) === undefined) return null;
  return (
    <Card
      title="Safety contract"
      hint="A live shadow copies real requests. The approver signs these terms, and Docket enforces those that it can."
    >
      <Row>
        <TextField path={["safety", "flows", "eligible"]} as="list" label="Eligible flows" placeholder="support" />
        <TextField path={["safety", "flows", "excluded"]} as="list" label="Excluded flows" placeholder="payments" />
        <TextField path={["safety", "fields"]} as="list" label="Fields to copy" placeholder="messages" />
      </Row>
      <LongField
        path={["safety", "privacy"]}
        label="Privacy treatment"
        hint="What is done to personal data before it is copied."
      />
      <Row>
        <TextField path={["safety", "storage"]} label="Where copies are stored" />
        <TextField
          path={["safety", "retention"]}
          label="Erase the text after"
          placeholder="30d"
          hint="Counted from the launch."
        />
      </Row>
      <Row>
        <TextField path={["sampling", "rate"]} as="percent" label="Requests copied (%)" />
        <TextField path={["safety", "quota", "daily"]} as="number" label="Pairs a day, at most" />
        <TextField path={["plan", "minimumRuntime"]} label="Minimum runtime" placeholder="7d" />
      </Row>
      <fieldset className="space-y-1">
        <legend className="mb-1 font-medium">The operator attests that the candidate has</legend>
        {SEPARATE.map((part) => (
          <SwitchField key={part} path={["safety", "isolation", part]} label={`Its own ${part}`} />
        ))}
      </fieldset>
      {[["safety"], ["safety", "flows"], ["safety", "quota"], ["safety", "isolation"], ["sampling"]].map((path) => (
        <ErrorAt key={path.join()} path={path} />
      ))}
    </Card>
  );
}
