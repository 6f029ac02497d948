import { diffWordsWithSpace } from "diff";
import type { Definition } from "@/lib/contracts/definition";
import type { Json } from "@/lib/contracts/review";
import type { FieldChange } from "@/lib/contracts/version";
import { isObject } from "./json";

/** Past this many edits, two texts are shown whole: their difference would be slow to find and of no help. */
const MOST_EDITS = 2000;

/** Every leaf by its path. Items with a key or an attribute go by that name, so that an insertion shifts nothing. */
function* fieldsOf(value: Json, path: string[]): Generator<[string, Json]> {
  if (isObject(value) && path.at(-2) !== "config") {
    for (const [name, inner] of Object.entries(value)) yield* fieldsOf(inner, [...path, name]);
  } else if (Array.isArray(value) && ["variants", "metrics", "segments", "judges"].includes(path.join())) {
    const items = value
      .filter(isObject)
      .map(({ key, attribute, ...fields }) => ({ name: (key ?? attribute) as string, fields }));
    // The order matters too: the first variant is the control.
    yield [JSON.stringify(path), items.map(({ name }) => name)];
    for (const { name, fields } of items) yield* fieldsOf(fields, [...path, name]);
  } else {
    yield [JSON.stringify(path), value];
  }
}

function show(value: Json | undefined, asJson: boolean): string | null {
  if (value === undefined) return null;
  return typeof value === "string" && !asJson
    ? value
    : JSON.stringify(value, null, JSON.stringify(value).length > 80 ? 2 : 0);
}

/** A changed phrase is one removal and one addition, and not chopped up at the spaces that both happen to have. */
function compareTexts(before: string, after: string): FieldChange["words"] {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS });
  if (!parts) return null;
  const words: NonNullable<FieldChange["words"]> = [];
  let [was, is] = ["", ""];
  const endPhrase = (same: string): void => {
    const shared = was.endsWith(" ") && is.endsWith(" ") ? " " : "";
    const own = (text: string): string => text.slice(0, text.length - shared.length);
    words.push(
      { text: own(was), change: "removed" },
      { text: own(is), change: "added" },
      { text: shared + same, change: "same" },
    );
    [was, is] = ["", ""];
  };
  for (const { value, added, removed } of parts) {
    if (!added && !removed && value !== " ") endPhrase(value);
    else [was, is] = [added ? was : was + value, removed ? is : is + value];
  }
  endPhrase("");
  return words.filter(({ text }) => text);
}

export function compareDefinitions(earlier: Definition, later: Definition): FieldChange[] {
  const [was, is] = [new Map(fieldsOf(earlier, [])), new Map(fieldsOf(later, []))];
  return [...new Set([...is.keys(), ...was.keys()])]
    .filter((path) => JSON.stringify(was.get(path)) !== JSON.stringify(is.get(path)))
    .map((path) => {
      // "1" and 1 must not look the same.
      const asJson = was.has(path) && is.has(path) && typeof was.get(path) !== typeof is.get(path);
      const [before, after] = [show(was.get(path), asJson), show(is.get(path), asJson)];
      const isProse = before !== null && after !== null && /\s/.test(before + after);
      return { path: JSON.parse(path) as string[], before, after, words: isProse ? compareTexts(before, after) : null };
    });
}
