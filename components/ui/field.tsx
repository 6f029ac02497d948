"use client";

import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

export type Labelling = { label: string; hint?: ReactNode; error?: string; hideLabel?: boolean };

const CONTROL =
  "border-edge bg-surface placeholder:text-muted aria-invalid:border-bad block min-h-9 w-full rounded-lg border px-3 py-1.5 read-only:not-[select]:bg-sunken";

type ControlProps = { id: string; "aria-describedby": string; "aria-invalid": boolean };

function Field({
  label,
  hint,
  error,
  hideLabel,
  control,
}: Labelling & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0">
      <label htmlFor={id} className={hideLabel ? "sr-only" : "mb-1 block font-medium"}>
        {label}
      </label>
      {control({ id, "aria-describedby": `${id}-help`, "aria-invalid": Boolean(error) })}
      <p id={`${id}-help`} className={clsx("mt-1 text-xs empty:hidden", error ? "text-bad" : "text-muted")}>
        {error ?? hint}
      </p>
    </div>
  );
}

export function Input({
  label,
  hint,
  error,
  hideLabel,
  className,
  ...props
}: Labelling & ComponentProps<"input">): ReactNode {
  const control = (ids: ControlProps): ReactNode => <input {...ids} {...props} className={clsx(CONTROL, className)} />;
  return <Field {...{ label, hint, error, hideLabel, control }} />;
}

export function Textarea({
  label,
  hint,
  error,
  hideLabel,
  className,
  ...props
}: Labelling & ComponentProps<"textarea">): ReactNode {
  const control = (ids: ControlProps): ReactNode => (
    <textarea rows={3} {...ids} {...props} className={clsx(CONTROL, className)} />
  );
  return <Field {...{ label, hint, error, hideLabel, control }} />;
}

/** `options` maps each value to its label. */
export function Select({
  label,
  hint,
  error,
  hideLabel,
  options,
  ...props
}: Labelling & ComponentProps<"select"> & { options: Record<string, string> }): ReactNode {
  const control = (ids: ControlProps): ReactNode => (
    <select {...ids} {...props} className={CONTROL}>
      {Object.entries(options).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Field {...{ label, hint, error, hideLabel, control }} />;
}

export function Checkbox({
  label,
  hint,
  ...props
}: Pick<Labelling, "label" | "hint"> & ComponentProps<"input">): ReactNode {
  return (
    <label className="flex items-start gap-2">
      <input type="checkbox" {...props} className="accent-accent mt-[3px] size-4 shrink-0" />
      <span>
        {label}
        {hint && <span className="text-muted block text-xs">{hint}</span>}
      </span>
    </label>
  );
}
