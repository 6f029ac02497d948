import { Document, isCollection, isMap, parseDocument, visit } from "yaml";

export type Path = (string | number)[];

function hasAlias(document: Document): boolean {
  let found = false;
  visit(document, { Alias: () => void (found = true) });
  return found;
}

/** Sets fields in a draft's YAML, or removes those set to undefined, and keeps its comments and order. */
export function rewriteDraft(source: string, changes: [Path, unknown][]): string {
  let document: Document = parseDocument(source, { merge: true });
  // JSON becomes YAML, and aliases become copies, so that one field changes and no other with it.
  if (!isMap(document.contents) || document.contents.flow || hasAlias(document)) {
    document = new Document(document.toJS() ?? {}, { aliasDuplicateObjects: false });
  }

  for (const [path, value] of changes) {
    if (value === undefined) {
      if (document.hasIn(path)) document.deleteIn(path);
      continue;
    }
    // A field such as `plan:` may be there with nothing in it yet.
    const blocked = path.findIndex(
      (_step, depth) =>
        depth > 0 && document.hasIn(path.slice(0, depth)) && !isCollection(document.getIn(path.slice(0, depth))),
    );
    if (blocked > 0) document.deleteIn(path.slice(0, blocked));
    document.setIn(path, document.createNode(value, { flow: typeof path.at(-1) === "number" || Array.isArray(value) }));
  }
  return document.toString({ lineWidth: 0 });
}
