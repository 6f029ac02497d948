"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { AnswerCheck } from "@/lib/contracts/checks";
import type { Path } from "@/lib/contracts/draft-text";
import type { Connection } from "@/lib/contracts/judge";
import { callApi } from "../api";
import { Card } from "../ui/card";
import { useDraft } from "./draft-fields";
import { ChoiceField, ListField, LongField, Row, RulesField, SwitchField, TextField } from "./fields";

const CHECK_TYPES: Record<AnswerCheck["type"], string> = {
  forbidden: "Nothing matches a pattern",
  schema: "Its output fits a JSON Schema",
  tools: "It calls only allowed tools",
  arguments: "A tool’s arguments fit a schema",
  order: "One tool comes after another",
  citations: "It cites its evidence",
};

/** Clears the fields that belong to the choice before. */
const without = (path: Path, ...fields: string[]): [Path, unknown][] =>
  fields.map((field) => [[...path, field], undefined]);
const namesAsOptions = (names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, name]));

export function ReviewSection(): ReactNode {
  const usesQueue = useDraft().get(["review", "source"]) !== "imported";
  return (
    <Card title="Review" hint="People judge a sample. A judge’s verdicts on the rest make each label go further.">
      <LongField
        path={["review", "rubric"]}
        label="Rubric"
        hint="Reviewers read this, so it must not hint at either side."
      />
      <Row>
        <ChoiceField
          path={["review", "source"]}
          label="Labels come from"
          fallback="queue"
          options={{ queue: "The blind queue", imported: "A file" }}
        />
        {usesQueue && (
          <>
            <TextField path={["review", "labels"]} as="number" label="Pairs to label" placeholder="300" />
            <TextField
              path={["review", "secondReviewShare"]}
              as="percent"
              label="Reviewed twice (%)"
              placeholder="20"
            />
            <TextField
              path={["review", "looks"]}
              as="number"
              label="Looks"
              placeholder="1"
              hint="More allow an early stop."
            />
            <TextField path={["review", "deadline"]} label="Deadline" placeholder="14d" />
          </>
        )}
      </Row>
      {usesQueue && (
        <>
          <TextField
            path={["review", "reviewers"]}
            as="list"
            label="Only these reviewers"
            placeholder="Anyone with the reviewer role"
            hint="Email addresses."
          />
          <RulesField path={["review", "oversample"]} noun="Critical slice" />
        </>
      )}
    </Card>
  );
}

function ModelFields({ judge }: { judge: Path }): ReactNode {
  const chosen = useDraft().get([...judge, "connection"]);
  const { data } = useQuery({
    queryKey: ["connections"],
    queryFn: () => callApi<{ connections: Connection[] }>("connections"),
  });
  const connections = data?.connections ?? [];
  const models = connections.find(({ key }) => key === chosen)?.models ?? [];
  return (
    <>
      <Row>
        <ChoiceField
          path={[...judge, "connection"]}
          label="Connection"
          options={namesAsOptions(connections.map(({ key }) => key))}
          hint={data && connections.length === 0 && "An admin must add one first."}
        />
        <ChoiceField path={[...judge, "model"]} label="Model" options={namesAsOptions(models.map(({ id }) => id))} />
        <TextField path={[...judge, "maxSpendUsd"]} as="number" label="Spend at most ($)" />
      </Row>
      <LongField
        path={[...judge, "prompt"]}
        label="Prompt"
        placeholder="Docket’s own"
        hint="The rubric and the form of the reply are added to it."
      />
    </>
  );
}

export function JudgesSection(): ReactNode {
  const draft = useDraft();
  return (
    <Card title="Judges" hint="Optional. A judge scores every pair, and the labels correct it.">
      <ListField path={["judges"]} noun="Judge" blank={{ source: "imported" }}>
        {(judge) => (
          <>
            <Row>
              <TextField path={[...judge, "key"]} label="Name" hint="Imported verdicts must spell it so." />
              <ChoiceField
                path={[...judge, "source"]}
                label="Verdicts come from"
                fallback="model"
                options={{ model: "A model that Docket asks", imported: "A file" }}
                also={() =>
                  without(judge, "connection", "model", "prompt", "maxSpendUsd", "temperature", "maxOutputTokens")
                }
              />
            </Row>
            {draft.get([...judge, "source"]) !== "imported" && <ModelFields judge={judge} />}
          </>
        )}
      </ListField>
    </Card>
  );
}

function CheckFields({ check }: { check: Path }): ReactNode {
  const type = useDraft().get([...check, "type"]);
  const at = (field: string): Path => [...check, field];
  return (
    <>
      <Row>
        <TextField path={at("key")} label="Name" />
        <ChoiceField
          path={at("type")}
          label="An answer passes if"
          options={CHECK_TYPES}
          also={() => without(check, "pattern", "schema", "allow", "tool", "after", "atLeast")}
        />
      </Row>
      <Row>
        {(type === "arguments" || type === "order") && <TextField path={at("tool")} label="Tool" />}
        {type === "order" && <TextField path={at("after")} label="Only after" />}
        {type === "tools" && (
          <TextField path={at("allow")} as="list" label="Allowed tools" placeholder="search, refund" />
        )}
        {type === "forbidden" && (
          <TextField path={at("pattern")} label="Pattern" hint="RE2 syntax. Begin with (?i) to ignore case." />
        )}
        {type === "citations" && (
          <TextField
            path={at("atLeast")}
            as="number"
            label="Passages to cite"
            placeholder="1"
            hint="As [1], [2] and so on."
          />
        )}
      </Row>
      {(type === "schema" || type === "arguments") && (
        <LongField path={at("schema")} as="setting" label="JSON Schema" />
      )}
      <SwitchField
        path={at("critical")}
        label="Critical: one failure vetoes the candidate, unless an approver dismisses it"
      />
    </>
  );
}

export function ChecksSection(): ReactNode {
  return (
    <Card title="Checks on the answers" hint="Optional. They run on both answers of every pair, before any judge.">
      <ListField path={["checks"]} noun="Check" blank={{ type: "forbidden" }}>
        {(check) => <CheckFields check={check} />}
      </ListField>
    </Card>
  );
}
