"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Connection, PROVIDER_NAMES } from "@/lib/contracts/judge";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Input, Select } from "../ui/field";
import { Form, useIsInteractive } from "../ui/form";
import { ErrorNotice } from "../ui/notice";

const ADDRESSES: Record<string, string> = {
  openai: "https://api.openai.com/v1",
  anthropic: "https://api.anthropic.com/v1",
};
const PRICE = { type: "number", min: 0, step: "any" };

/** A row without a model is dropped. A blank price is sent as missing, and so is refused instead of read as free. */
function modelsIn(data: FormData): object[] {
  const price = (name: string, row: number): number | undefined =>
    data.getAll(name)[row] ? Number(data.getAll(name)[row]) : undefined;
  return data
    .getAll("model")
    .flatMap((id, row) =>
      id ? { id, inputPrice: price("inputPrice", row), outputPrice: price("outputPrice", row) } : [],
    );
}

function Fields({ connection, onSaved }: { connection?: Connection; onSaved: () => void }): ReactNode {
  const [provider, setProvider] = useState<string>(connection?.provider ?? "openai");
  const [rows, setRows] = useState(connection?.models.length ?? 1);
  const saving = useChange((data: FormData) =>
    callApi("connections", {
      key: data.get("key"),
      provider,
      baseUrl: data.get("baseUrl"),
      apiKey: data.get("apiKey") || undefined,
      models: modelsIn(data),
    }).then(onSaved),
  );
  return (
    <Form onSubmit={(_fields, data) => saving.mutate(data)}>
      <div className="grid gap-3 sm:grid-cols-2">
        <Input
          label="Name"
          name="key"
          required
          defaultValue={connection?.key}
          readOnly={Boolean(connection)}
          hint="Definitions refer to it by this."
        />
        <Select
          label="Protocol"
          options={PROVIDER_NAMES}
          value={provider}
          onChange={({ target }) => setProvider(target.value)}
        />
      </div>
      <Input
        key={provider}
        label="Address"
        name="baseUrl"
        type="url"
        required
        placeholder="https://models.example.com/v1"
        defaultValue={connection?.baseUrl ?? ADDRESSES[provider]}
      />
      <Input
        label="API key"
        name="apiKey"
        type="password"
        autoComplete="new-password"
        hint={connection ? "Leave it blank to keep the stored one." : "It is stored encrypted, and never shown again."}
      />
      <p className="text-muted">
        Only these models can be called. Prices are in dollars for a million tokens, and spending caps rest on them.
      </p>
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="grid grid-cols-[2fr_1fr_1fr] gap-3">
          <Input label="Model" hideLabel={row > 0} name="model" defaultValue={connection?.models[row]?.id} />
          <Input
            label="Input"
            hideLabel={row > 0}
            name="inputPrice"
            {...PRICE}
            defaultValue={connection?.models[row]?.inputPrice}
          />
          <Input
            label="Output"
            hideLabel={row > 0}
            name="outputPrice"
            {...PRICE}
            defaultValue={connection?.models[row]?.outputPrice}
          />
        </div>
      ))}
      <ErrorNotice error={saving.error} />
      <div className="flex justify-between">
        <Button onClick={() => setRows(rows + 1)}>
          <Plus /> Add a model
        </Button>
        <Button type="submit" look="primary" busy={saving.isPending}>
          Save
        </Button>
      </div>
    </Form>
  );
}

export function ConnectionButton({ connection }: { connection?: Connection }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look={connection ? "quiet" : "plain"} disabled={!useIsInteractive()} onClick={() => setOpen(true)}>
        {connection ? "Edit" : "Add a connection"}
      </Button>
      <Dialog
        wide
        title="Model connection"
        description="Judges send the text of pairs to this address."
        open={isOpen}
        onClose={() => setOpen(false)}
      >
        <Fields connection={connection} onSaved={() => setOpen(false)} />
      </Dialog>
    </>
  );
}
