"use client";

import type { ReactNode } from "react";
import type { ImportResult } from "@/lib/contracts/imports";
import { describeImport } from "@/lib/contracts/wording";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Checkbox, Input, Select, Textarea } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice, Notice } from "../ui/notice";

function queryOf(data: FormData, file: File): URLSearchParams {
  const query = new URLSearchParams({ file: file.name });
  for (const [name, value] of data) {
    if (typeof value !== "string") continue;
    for (const line of value.split("\n")) if (line.trim()) query.append(name, line.trim());
  }
  return query;
}

/** `kinds` maps each kind of file that this version takes to its description. */
export function ImportForm({ path, kinds }: { path: string; kinds: Record<string, string> }): ReactNode {
  const upload = useChange((data: FormData) => {
    const file = data.get("upload") as File;
    return callApi<ImportResult>(`${path}&${queryOf(data, file).toString()}`, file);
  });

  return (
    <Form onSubmit={(_fields, data) => upload.mutate(data)}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Input
          label="File"
          name="upload"
          type="file"
          required
          hint="CSV, TSV, JSON Lines or a JSON array."
          className="file:text-accent file:me-3 file:font-medium"
        />
        <Select label="Each row is" name="as" options={kinds} />
      </div>
      <details>
        <summary className="text-muted hover:text-ink w-fit font-medium">Column names and other options</summary>
        <div className="mt-3 grid gap-4 sm:grid-cols-2">
          <Textarea
            label="Columns (--map)"
            name="map"
            placeholder={"unit=user_id\nvariant=arm"}
            hint="One field=column a line, where the file’s names differ."
            className="font-mono text-xs"
          />
          <div className="space-y-2 sm:pt-6">
            <Checkbox name="unitPerRow" value="true" label="The rows have no ids (--unit-per-row)" />
            <Checkbox name="append" value="true" label="These add to an earlier file’s units (--append)" />
          </div>
          <Select
            label="Decimal mark (--decimal)"
            name="decimal"
            options={{ "": "As the file shows", point: "Point: 1,234.5", comma: "Comma: 1.234,5" }}
          />
          <Select
            label="Dates (--date-order)"
            name="dateOrder"
            options={{ "": "As the file shows", dmy: "Day first: 31/01/2027", mdy: "Month first: 01/31/2027" }}
          />
          <Input label="Time zone (--zone)" name="zone" placeholder="UTC" hint="For times that name none." />
        </div>
      </details>
      <div className="flex gap-2">
        <Button type="submit" look="primary" busy={upload.isPending}>
          Import
        </Button>
        <Button type="submit" name="dryRun" value="true" disabled={upload.isPending}>
          Check only
        </Button>
      </div>
      <ErrorNotice error={upload.error} />
      {upload.data && (
        <Notice tone={upload.data.notes.length > 0 ? "warn" : "good"}>
          {[describeImport(upload.data), ...upload.data.notes].join("\n")}
        </Notice>
      )}
    </Form>
  );
}
