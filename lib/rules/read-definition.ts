import { isNode, LineCounter, parseDocument } from "yaml";
import { Definition } from "@/lib/contracts/definition";
import { type Parsed, tryParse } from "@/lib/contracts/parse";
import { primaryOf, unitsNeeded } from "./planning";

/** Fills in the defaults that depend on other fields, so that the digest covers them too. */
function complete(definition: Definition): Definition {
  if (definition.kind !== "ab") return definition;
  const primary = primaryOf(definition);
  const plan = { ...definition.plan, looks: definition.plan.looks ?? (definition.traffic === "imported" ? 1 : 4) };
  const units = plan.units ?? (primary && unitsNeeded({ ...definition, plan }, primary));
  return { ...definition, plan: { ...plan, ...(units && { units }) } };
}

/** Reads YAML, and so JSON. */
export function readDefinition(source: string): Parsed<Definition> {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, prettyErrors: false, stringKeys: true, merge: true });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const unreadable = (message: string, line?: number): Parsed<Definition> => ({
    errors: [{ path: "The definition", message: `cannot be read: ${message}`, line }],
  });

  const [syntaxError] = document.errors;
  if (syntaxError) return unreadable(syntaxError.message, lineAt(syntaxError.pos[0]));

  let json: string;
  try {
    // Aliases can be undefined, circular or explosive, and each of those throws.
    json = JSON.stringify(document.toJS(), (_key, value: unknown) => {
      if (typeof value === "number" && !Number.isFinite(value)) throw new Error("Numbers must be finite.");
      return value;
    });
  } catch (error) {
    return unreadable((error as Error).message);
  }
  if (/(?<!\\)(?:\\\\)*\\u(?:0000|d[89a-f])/.test(json)) return unreadable("It holds U+0000 or half a surrogate pair.");

  const lineOf = (path: PropertyKey[]): number | undefined => {
    const node = document.getIn(path, true);
    if (isNode(node) && node.range) return path.length > 0 ? lineAt(node.range[0]) : undefined;
    return path.length > 0 ? lineOf(path.slice(0, -1)) : undefined;
  };
  const parsed = tryParse(Definition, JSON.parse(json), "The definition", lineOf);
  return parsed.errors ? parsed : { value: complete(parsed.value) };
}
