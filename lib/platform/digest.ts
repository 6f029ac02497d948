import { hash } from "node:crypto";
import canonicalize from "canonicalize";

/** RFC 8785. */
export function canonicalJson(value: object): string {
  return canonicalize(value) as string;
}

export function digestOfText(text: string): string {
  return `sha256:${hash("sha256", text)}`;
}

export function digestOf(value: object): string {
  return digestOfText(canonicalJson(value));
}
