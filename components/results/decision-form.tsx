"use client";

import { type ReactNode, useState } from "react";
import type { Decision } from "@/lib/contracts/requests";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Input, Select } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice, Notice } from "../ui/notice";

export type DecisionOption = Pick<Decision, "action" | "variant"> & { label: string; isOverride: boolean };

type Props = { experiment: string; digest: string; options: DecisionOption[]; suggested: number; solo: boolean };

export function DecisionForm({ experiment, digest, options, suggested, solo }: Props): ReactNode {
  const [chosen, setChosen] = useState(suggested);
  const { action, variant, isOverride } = options[chosen]!;
  const decision = useChange((reason: string) =>
    callApi(`experiments/${experiment}/decide`, { action, variant, digest, reason }),
  );

  return (
    <Form onSubmit={({ reason = "" }) => decision.mutate(reason)} className="space-y-3 print:hidden">
      <div className="grid items-end gap-3 md:grid-cols-[16rem_1fr_auto]">
        <Select
          label="Decision"
          value={chosen}
          onChange={(event) => setChosen(Number(event.target.value))}
          options={Object.fromEntries(options.map(({ label }, index) => [index, label]))}
        />
        <Input label="Reason" name="reason" required autoComplete="off" />
        <Button type="submit" look="primary" busy={decision.isPending}>
          Record the decision
        </Button>
      </div>
      {isOverride && (
        <Notice tone="warn">
          This goes against the record, and is labelled an override wherever it is shown.
          {!solo && " Two approvers must each choose it."}
        </Notice>
      )}
      <ErrorNotice error={decision.error} />
    </Form>
  );
}
