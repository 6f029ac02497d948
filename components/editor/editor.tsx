"use client";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { describeFieldError } from "@/lib/contracts/refusal";
import type { Preview } from "@/lib/contracts/requests";
import type { VersionSummary } from "@/lib/contracts/version";
import { callApi } from "../api";
import { PlanIssues } from "../experiments/plan-issues";
import { versionPage } from "../paths";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { Textarea } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice, Notice } from "../ui/notice";

export function Editor(start: { source: string; revision: number | null }): ReactNode {
  const router = useRouter();
  const [source, setSource] = useState(start.source);
  const { data: preview } = useQuery({
    queryKey: ["preview", source],
    queryFn: () => callApi<Preview>("preview", { source }),
    placeholderData: keepPreviousData,
  });
  const saving = useMutation({
    mutationFn: () => callApi<VersionSummary>("experiments", { source, revision: start.revision }),
    onSuccess: (saved) => router.push(versionPage(saved)),
  });
  return (
    <Form onSubmit={() => saving.mutate()} className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_21rem]">
      <Textarea
        label="Definition"
        hideLabel
        rows={28}
        spellCheck={false}
        className="font-mono text-xs"
        value={source}
        onChange={(event) => setSource(event.target.value)}
      />
      <Card title="Checks">
        {preview?.errors.map((error) => (
          <Notice key={error.path + error.message} tone="bad">
            {describeFieldError(error)}
          </Notice>
        ))}
        <PlanIssues issues={preview?.issues ?? []} />
        <ErrorNotice error={saving.error} />
        <Button type="submit" look="primary" busy={saving.isPending}>
          Save the draft
        </Button>
      </Card>
    </Form>
  );
}
