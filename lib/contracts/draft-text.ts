import { Document, isCollection, isMap, parseDocument, visit } from "yaml";
import type { Metric } from "./metric";

export type Path = (string | number)[];

/** Where a metric's baseline is written: the primary's is the plan's, unless it has one of its own. */
export function baselinePath(metric: Pick<Metric, "role" | "baseline"> | undefined, index: number): Path {
  const isPlans = !metric || (metric.role === "primary" && metric.baseline === undefined);
  return isPlans ? ["plan", "baseline"] : ["metrics", index, "baseline"];
}

function editable(source: string): Document {
  const document = parseDocument(source, { merge: true });
  const asCopies = { aliasDuplicateObjects: false };
  // JSON becomes YAML.
  if (!isMap(document.contents) || document.contents.flow) return new Document(document.toJS() ?? {}, asCopies);
  // Aliases become copies, so that one field changes and no other with it.
  visit(document, { Alias: (_key, alias) => document.createNode(alias.toJS(document), asCopies) });
  return document;
}

/** Sets fields in a draft's YAML, or removes those set to undefined, and keeps its comments and order. */
export function rewriteDraft(source: string, changes: [Path, unknown][]): string {
  const document = editable(source);
  for (const [path, value] of changes) {
    // On the way there may be a field with nothing in it yet, such as `plan:`, or with text where fields belong.
    for (let depth = 1; depth < path.length; depth++) {
      const parent = path.slice(0, depth);
      if (document.hasIn(parent) && !isCollection(document.getIn(parent))) {
        document.setIn(parent, document.createNode(typeof path[depth] === "number" ? [] : {}));
      }
    }
    const flow = typeof path.at(-1) === "number" || Array.isArray(value);
    if (value !== undefined) document.setIn(path, document.createNode(value, { flow }));
    else if (document.hasIn(path)) document.deleteIn(path);
  }
  return document.toString({ lineWidth: 0 });
}
