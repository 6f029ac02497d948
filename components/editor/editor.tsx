"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { Tabs } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useDebounce } from "use-debounce";
import type { MetricContract } from "@/lib/contracts/metric";
import type { Preview } from "@/lib/contracts/planner";
import { describeFieldError } from "@/lib/contracts/refusal";
import type { DraftStart } from "@/lib/contracts/version";
import { formatList } from "@/lib/contracts/wording";
import { callApi } from "../api";
import { PlanIssues } from "../experiments/plan-issues";
import { versionPage } from "../paths";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { Textarea } from "../ui/field";
import { useIsInteractive } from "../ui/form";
import { ErrorNotice, Notice } from "../ui/notice";
import { Conflict } from "./conflict";
import { DraftContext, fieldsOf } from "./draft-fields";
import { GuidedForm } from "./guided-form";
import { PlannerCard } from "./planner-card";
import { useBackup } from "./use-backup";
import { useSaving } from "./use-saving";

const PAUSE_MS = 400;
const TAB =
  "text-muted data-[state=active]:bg-surface data-[state=active]:text-ink rounded-md px-4 py-1 font-medium data-[state=active]:shadow-sm";

/** `backupName` tells this person's draft from others in the same browser. */
type Props = { start: DraftStart; catalogue: MetricContract[]; backupName: string };

function Checks({ preview }: { preview: Preview | undefined }): ReactNode {
  if (!preview) return <p className="text-muted">Checking…</p>;
  if (preview.definition) {
    if (preview.issues.length > 0) return <PlanIssues issues={preview.issues} />;
    const unsized = preview.planner.needs.filter(({ needed }) => needed === null).map(({ title }) => title);
    if (unsized.length === 0) return <Notice tone="good">The plan is sound.</Notice>;
    return (
      <Notice>
        No fault found, but the power for {formatList(unsized)} is unknown. The planner says what it needs.
      </Notice>
    );
  }
  return preview.errors.slice(0, 8).map((error) => (
    <Notice key={error.path + error.message} tone="bad">
      {describeFieldError(error)}
    </Notice>
  ));
}

export function Editor({ start, catalogue, backupName }: Props): ReactNode {
  const router = useRouter();
  const { existing } = start;
  const [source, setSource] = useState(start.source);
  const [paused] = useDebounce(source, PAUSE_MS);
  const check = useQuery({
    queryKey: ["preview", paused],
    queryFn: () => callApi<Preview>("preview", { source: paused }),
    placeholderData: keepPreviousData,
  });
  const preview = check.data;

  const isWellFormed = paused === source && !check.isPlaceholderData && Boolean(preview?.definition);
  const saving = useSaving(start, isWellFormed ? source : null);
  const isUnsaved = source !== (saving.base.source ?? start.source);
  const backup = useBackup(backupName, isUnsaved ? { source, revision: saving.base.revision } : null);
  const left = backup.left.at(-1);

  const errors = preview?.definition
    ? preview.issues.filter(({ level }) => level === "error")
    : (preview?.errors ?? []);
  const fields = fieldsOf(source, setSource, errors, catalogue);
  const finish = (): void => {
    // The mutation shows its own error.
    saving.save(source).then(
      (saved) => router.push(versionPage(saved)),
      () => {},
    );
  };
  const status = saving.isSaving
    ? "Saving…"
    : isUnsaved
      ? "Not saved yet; kept in this browser."
      : "All changes are saved.";

  return (
    <fieldset
      disabled={!useIsInteractive()}
      className="grid min-w-0 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_22rem]"
    >
      <Tabs.Root defaultValue="form" className="min-w-0 space-y-4">
        {start.notice && <Notice tone="accent">{start.notice}</Notice>}
        {left && (
          <Notice tone="warn">
            This browser has changes from an earlier visit that were never saved.
            <div className="mt-2 flex gap-2">
              <Button
                onClick={() => {
                  setSource(left.source);
                  saving.setBase({ ...saving.base, revision: left.revision });
                  backup.forget(left);
                }}
              >
                Restore them
              </Button>
              <Button onClick={() => backup.forget(left)}>Discard them</Button>
            </div>
          </Notice>
        )}
        <Tabs.List aria-label="Way of editing" className="bg-sunken inline-flex gap-1 rounded-lg border p-0.5">
          <Tabs.Trigger value="form" className={TAB}>
            Form
          </Tabs.Trigger>
          <Tabs.Trigger value="yaml" className={TAB}>
            YAML
          </Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content value="form">
          {fields ? (
            <DraftContext value={fields}>
              <GuidedForm isKeyFixed={existing !== null} />
            </DraftContext>
          ) : (
            <Notice tone="warn">The form cannot show this text until its YAML is fixed.</Notice>
          )}
        </Tabs.Content>
        <Tabs.Content value="yaml">
          <Textarea
            label="Definition"
            hideLabel
            rows={32}
            spellCheck={false}
            className="font-mono text-[13px]"
            hint={
              <>
                YAML or JSON. For completion in your own editor, use the{" "}
                <a className="link" href="/api/v1/schema">
                  JSON Schema
                </a>
                .
              </>
            }
            value={source}
            onChange={({ target }) => setSource(target.value)}
          />
        </Tabs.Content>
      </Tabs.Root>

      <div className="min-w-0 space-y-4 lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto">
        {saving.isConflict && existing ? (
          <Conflict
            experiment={existing.key}
            message={saving.error?.message ?? ""}
            mine={source}
            onResolve={(theirs, keep) => {
              saving.setBase(theirs);
              saving.clearError();
              setSource(keep);
            }}
          />
        ) : (
          <Card title="Checks">
            <div className="space-y-2">
              <Checks preview={preview} />
              <ErrorNotice error={saving.error ?? check.error} />
            </div>
            <Button look="primary" className="w-full" busy={saving.isSaving} onClick={finish}>
              {existing?.autosave ? "Done" : "Save the draft"}
            </Button>
            {existing?.autosave && (
              <p role="status" className="text-muted text-center text-xs">
                {status}
              </p>
            )}
          </Card>
        )}
        {preview?.definition && (
          <PlannerCard planner={preview.planner} onUse={({ path, value }) => fields?.set([path, value])} />
        )}
      </div>
    </fieldset>
  );
}
