"use client";

import { Plus, Trash2 } from "lucide-react";
import { type ChangeEvent, type ReactNode, useState } from "react";
import type { Path } from "@/lib/contracts/draft-text";
import { Button } from "../ui/button";
import { Checkbox, Input, type Labelling, Select, Textarea } from "../ui/field";
import { Notice } from "../ui/notice";
import { listAt, useDraft } from "./draft-fields";

type FieldProps = Pick<Labelling, "label" | "hint"> & { path: Path; placeholder?: string };

/** How a value is typed. Text that is no value of its kind is written as it is, for the checks to name. */
type Spelling = { show: (value: unknown) => string; read: (text: string) => unknown };

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
const scaled = (value: number, factor: number): number => Number((value * factor).toPrecision(12));
const numberTimes = (factor: number): Spelling => ({
  show: (value) => asText(typeof value === "number" ? scaled(value, factor) : value),
  read: (text) => (Number.isFinite(Number(text)) ? scaled(Number(text), 1 / factor) : text),
});

const SPELLINGS = {
  text: { show: asText, read: (text) => text },
  number: numberTimes(1),
  percent: numberTimes(100),
  list: {
    show: (value) => (Array.isArray(value) ? value.join(", ") : asText(value)),
    read: (text) => text.split(",").flatMap((item) => item.trim() || []),
  },
  /** Text, unless it is a list, an object, a number or a switch. */
  setting: {
    show: asText,
    read(text) {
      try {
        const value: unknown = JSON.parse(text);
        return typeof value === "number" && String(value) !== text.trim() ? text : value;
      } catch {
        return text;
      }
    },
  },
} satisfies Record<string, Spelling>;

type Control = {
  value: string;
  error?: string;
  onChange: (event: ChangeEvent<{ value: string }>) => void;
  onBlur: () => void;
};

/** Keeps what was typed while the field has focus, so that "0." or "en," is not tidied away mid-word. */
function useControl(path: Path, as: keyof typeof SPELLINGS): Control {
  const { get, set, errorAt } = useDraft();
  const [typed, setTyped] = useState<{ text: string; spelling: Spelling } | null>(null);
  const value = get(path);
  return {
    value: typed?.text ?? (value === undefined ? "" : SPELLINGS[as].show(value)),
    error: errorAt(path),
    onBlur: () => setTyped(null),
    onChange({ target }) {
      // A setting that is text stays text: the model "4.10" must not become the number 4.1.
      const spelling =
        typed?.spelling ?? SPELLINGS[as === "setting" && value && typeof value === "string" ? "text" : as];
      setTyped({ text: target.value, spelling });
      set([path, target.value.trim() || as === "setting" ? spelling.read(target.value) : undefined]);
    },
  };
}

export function TextField({
  path,
  as = "text",
  ...props
}: FieldProps & { as?: keyof typeof SPELLINGS; readOnly?: boolean }): ReactNode {
  return (
    <Input
      {...props}
      {...useControl(path, as)}
      autoComplete="off"
      inputMode={as === "number" || as === "percent" ? "decimal" : undefined}
    />
  );
}

export function LongField({ path, as = "text", ...props }: FieldProps & { as?: "text" | "setting" }): ReactNode {
  return (
    <Textarea
      {...props}
      {...useControl(path, as)}
      rows={2}
      className={`field-sizing-content ${as === "setting" ? "font-mono text-xs" : ""}`}
    />
  );
}

/** `also` gives the changes that a choice brings with it. */
export function ChoiceField({
  path,
  also,
  fallback = "",
  ...props
}: FieldProps & {
  options: Record<string, string>;
  fallback?: string;
  also?: (value: string) => [Path, unknown][];
}): ReactNode {
  const { get, set, errorAt } = useDraft();
  const value = asText(get(path) ?? fallback);
  const options = value in props.options ? props.options : { [value]: value || "Choose…", ...props.options };
  return (
    <Select
      {...props}
      options={options}
      value={value}
      error={errorAt(path)}
      onChange={({ target }) => set([path, target.value || undefined], ...(also?.(target.value) ?? []))}
    />
  );
}

export function SwitchField({ path, ...props }: FieldProps): ReactNode {
  const { get, set } = useDraft();
  return (
    <div>
      <Checkbox
        {...props}
        checked={get(path) === true}
        onChange={({ target }) => set([path, target.checked || undefined])}
      />
      <ErrorAt path={path} />
    </div>
  );
}

/** For an error that belongs to a group of fields. */
export function ErrorAt({ path }: { path: Path }): ReactNode {
  const error = useDraft().errorAt(path);
  return error && <Notice tone="bad">{error}</Notice>;
}

export function Row({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(min(9rem,100%),1fr))] items-start gap-3">{children}</div>
  );
}

export function useAppend(path: Path): (item: object) => void {
  const draft = useDraft();
  const { length } = listAt(draft, path);
  return (item) => draft.set(length > 0 ? [[...path, length], item] : [path, [item]]);
}

type ListProps = {
  path: Path;
  noun: string;
  /** What "Add" appends. Without it, the list has no such button. */
  blank?: object;
  nameOf?: (path: Path) => string;
  children: (path: Path) => ReactNode;
};

export function ListField({ path, noun, blank, nameOf, children }: ListProps): ReactNode {
  const draft = useDraft();
  const append = useAppend(path);
  return (
    <div className="space-y-3 empty:hidden">
      {listAt(draft, path).map((_item, index) => {
        const item = [...path, index];
        const name = nameOf?.(item) || `${noun} ${index + 1}`;
        return (
          <div key={index} role="group" aria-label={name} className="space-y-3 rounded-lg border px-4 pt-2 pb-4">
            <div className="-me-3 flex items-center justify-between">
              <span className="font-semibold wrap-anywhere">{name}</span>
              <Button look="quiet" aria-label={`Remove ${name}`} onClick={() => draft.set([item, undefined])}>
                <Trash2 />
              </Button>
            </div>
            {children(item)}
            <ErrorAt path={item} />
          </div>
        );
      })}
      <ErrorAt path={path} />
      {blank && (
        <Button onClick={() => append(blank)}>
          <Plus /> Add {noun.toLowerCase()}
        </Button>
      )}
    </div>
  );
}

export function RulesField({ path, noun }: { path: Path; noun: string }): ReactNode {
  return (
    <ListField path={path} noun={noun} blank={{}}>
      {(rule) => (
        <Row>
          <TextField path={[...rule, "attribute"]} label="Attribute" placeholder="plan" />
          <TextField path={[...rule, "in"]} as="list" label="Is one of" placeholder="pro, team" />
        </Row>
      )}
    </ListField>
  );
}
