import { isSafeNumber, parse as parseLosslessly } from "lossless-json";
import type { Json } from "@/lib/contracts/review";

type JsonObject = Record<string, Json>;

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export const MAX_DEPTH = 64;

export function isTooDeep(value: Json, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,\]}]/;

/** `JSON.parse` would round the id 9007199254740993 into its neighbour, so such integers are kept as text. */
export function parseJson(text: string): Json {
  const keepLongIntegers = (digits: string): string | number =>
    /^-?\d+$/.test(digits) && !isSafeNumber(digits) ? digits : Number(digits);
  return (LONG_INTEGER.test(text) ? parseLosslessly(text, null, keepLongIntegers) : JSON.parse(text)) as Json;
}

/** The object or list that a text spells, or else the value as it is. */
export function parseIfObject(value: Json): Json {
  if (typeof value !== "string" || !/^\s*[{[]/.test(value)) return value;
  try {
    const parsed = parseJson(value);
    return isTooDeep(parsed) ? value : parsed;
  } catch {
    return value;
  }
}

/** Rewrites every string in a JSON value, and puts the keys of objects in order. */
export function mapStrings(value: Json, rewrite: (text: string) => string): Json {
  if (typeof value === "string") return rewrite(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, rewrite));
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [rewrite(key), mapStrings(value[key] ?? null, rewrite)]));
}
