export type Reason = {
  /** Stable, for programs. */
  code: string;
  /** Says what to do next. It also explains a disabled button. */
  message: string;
  kind: "invalid" | "unauthenticated" | "forbidden" | "not_found" | "conflict" | "too_large";
};

export type FieldError = { path: string; message: string; line?: number };

function reasonOf(kind: Reason["kind"]): (code: string, message: string) => Reason {
  return (code, message) => ({ kind, code, message });
}

export const invalid = reasonOf("invalid");
export const unauthenticated = reasonOf("unauthenticated");
export const forbidden = reasonOf("forbidden");
export const notFound = reasonOf("not_found");
export const conflict = reasonOf("conflict");
export const tooLarge = reasonOf("too_large");

/** An expected failure. Anything else that is thrown is a fault. */
export class Refusal extends Error {
  constructor(
    readonly reason: Reason,
    readonly errors: FieldError[] = [],
  ) {
    super(reason.message);
  }
}

export function refuseIf(reason: Reason | null): void {
  if (reason) throw new Refusal(reason);
}

/** An RFC 9457 problem document. */
export type Problem = { title: string; status: number; detail: string; code: string; errors?: FieldError[] };

export function describeFieldError({ path, message, line }: FieldError): string {
  return `${line ? `Line ${line}: ` : ""}${path ? `${path} ` : ""}${message}`;
}

/** Why one row of a batch is rejected. */
export function asRejection(errors: FieldError[]): string {
  return `${errors.map(describeFieldError).join("; ")}.`;
}
