import { createContext, use } from "react";
import { parseDocument } from "yaml";
import { expandMetric } from "@/lib/contracts/catalogue";
import { type Path, rewriteDraft } from "@/lib/contracts/draft-text";
import type { MetricContract } from "@/lib/contracts/metric";
import type { FieldError } from "@/lib/contracts/refusal";

/** The form's view of a draft. The YAML stays the one copy, so the form and the text never disagree. */
export type DraftFields = {
  get: (path: Path) => unknown;
  set: (...changes: [Path, unknown][]) => void;
  errorAt: (path: Path) => string | undefined;
  catalogue: MetricContract[];
};

export const DraftContext = createContext<DraftFields | null>(null);

export function useDraft(): DraftFields {
  return use(DraftContext)!;
}

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], root);
}

export function listAt({ get }: DraftFields, path: Path): unknown[] {
  const list = get(path);
  return Array.isArray(list) ? list : [];
}

function readYaml(source: string): object | null {
  const document = parseDocument(source, { merge: true });
  try {
    const value: unknown = document.errors.length > 0 ? null : JSON.parse(JSON.stringify(document.toJS()));
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}

/** Null while the text is not YAML that a form could show. */
export function fieldsOf(
  source: string,
  onChange: (source: string) => void,
  errors: FieldError[],
  catalogue: MetricContract[],
): DraftFields | null {
  const written = readYaml(source);
  if (!written) return null;
  const metrics = valueAt(written, ["metrics"]);
  const shown = {
    ...written,
    metrics: Array.isArray(metrics) && metrics.map((metric: object) => expandMetric({ ...metric }, catalogue)),
  };

  // A metric's field may be the catalogue's, which the draft does not hold until it is changed.
  const overriding = ([path, value]: [Path, unknown]): [Path, unknown][] => {
    const [list, index = 0, field] = path;
    const contract = list === "metrics" && catalogue.find(({ key }) => key === valueAt(written, [list, index, "use"]));
    if (!contract || field === undefined || !(field in contract)) return [[path, value]];
    const whole = path.slice(0, 3);
    return path.length > 3
      ? [
          [whole, valueAt(shown, whole)],
          [path, value],
        ]
      : [[path, value ?? null]];
  };

  return {
    catalogue,
    get: (path) => valueAt(shown, path) ?? undefined,
    set: (...changes) => onChange(rewriteDraft(source, changes.flatMap(overriding))),
    errorAt(path) {
      const name = path
        .map((step, depth) => (typeof step === "number" ? `[${step}]` : depth > 0 ? `.${step}` : step))
        .join("");
      const message = errors.find((error) => error.path === name)?.message;
      return message && (message.endsWith(".") ? message : `This ${message}.`);
    },
  };
}
