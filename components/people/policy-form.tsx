"use client";

import type { ReactNode } from "react";
import type { Policy } from "@/lib/contracts/people";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Checkbox, Input } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice, Notice } from "../ui/notice";

export function PolicyForm({ solo, approvalsRequired }: Policy): ReactNode {
  const saving = useChange((policy: Policy) => callApi("policy", policy, "PUT"));
  return (
    <Form
      onSubmit={(fields) =>
        saving.mutate({ solo: Boolean(fields.solo), approvalsRequired: Number(fields.approvalsRequired) })
      }
    >
      <Input
        label="Approvals needed"
        name="approvalsRequired"
        type="number"
        min={1}
        max={10}
        required
        defaultValue={approvalsRequired}
        className="max-w-24"
      />
      <Checkbox
        name="solo"
        defaultChecked={solo}
        label="Lift the second-person rules"
        hint="One person may then draft, approve, review and override. Every record made this way says so."
      />
      <Button type="submit" busy={saving.isPending}>
        Save the policy
      </Button>
      <ErrorNotice error={saving.error} />
      {saving.isSuccess && <Notice tone="good">Saved.</Notice>}
    </Form>
  );
}
