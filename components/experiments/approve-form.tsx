"use client";

import type { ReactNode } from "react";
import type { VersionSummary } from "@/lib/contracts/version";
import { plural, shortDigest } from "@/lib/contracts/wording";
import { callApi, useChange } from "../api";
import { versionApi } from "../paths";
import { Button } from "../ui/button";
import { Code } from "../ui/code";
import { Checkbox } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice } from "../ui/notice";

/** Sends the digest that this page was drawn from, so that a later edit cannot inherit the approval. */
export function ApproveForm({
  experiment,
  version,
  digest,
  warnings,
}: Pick<VersionSummary, "experiment" | "version" | "digest" | "warnings">): ReactNode {
  const approval = useChange((acknowledge: boolean) =>
    callApi(versionApi({ experiment, version }, "approve"), { digest, acknowledge }),
  );
  return (
    <Form onSubmit={({ acknowledge }) => approval.mutate(Boolean(acknowledge))} className="space-y-3">
      {warnings.length > 0 && (
        <Checkbox name="acknowledge" required label={`I accept the plan’s ${plural(warnings.length, "warning")}`} />
      )}
      <Button type="submit" look="primary" busy={approval.isPending} className="w-full">
        Approve
      </Button>
      <p className="text-muted text-xs">
        You sign digest <Code>{shortDigest(digest)}</Code>. Any edit voids your approval.
      </p>
      <ErrorNotice error={approval.error} />
    </Form>
  );
}
