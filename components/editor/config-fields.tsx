"use client";

import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Path } from "@/lib/contracts/draft-text";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { useDraft } from "./draft-fields";
import { ErrorAt, LongField } from "./fields";

/** One side's settings: its prompt, its model, or whatever else the application reads. */
export function ConfigFields({ path }: { path: Path }): ReactNode {
  const { get, set } = useDraft();
  const [name, setName] = useState("");
  const config = get(path);
  const names = typeof config === "object" ? Object.keys(config ?? {}) : [];
  const add = (): void => {
    if (name.trim() && !names.includes(name.trim())) set([[...path, name.trim()], ""]);
    setName("");
  };

  return (
    <div className="space-y-3">
      {names.map((setting) => (
        <div key={setting} className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-1">
          <LongField path={[...path, setting]} as="setting" label={setting} />
          <Button
            look="quiet"
            className="-me-3"
            aria-label={`Remove the setting ${setting}`}
            onClick={() => set([[...path, setting], undefined])}
          >
            <X />
          </Button>
        </div>
      ))}
      <ErrorAt path={path} />
      <div className="grid grid-cols-[minmax(0,14rem)_auto] justify-start gap-2">
        <Input
          label="New setting"
          hideLabel
          placeholder="Another setting’s name"
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={({ key }) => key === "Enter" && add()}
        />
        <Button onClick={add} disabled={!name.trim()}>
          Add
        </Button>
      </div>
    </div>
  );
}
