const LONGEST_ID = 256;

/** A unit or request whose id the server would reject must not be treated. */
export function idOf(id: string | number): string {
  if (typeof id === "string" && id.length > 0 && id.length <= LONGEST_ID) return id;
  if (Number.isSafeInteger(id)) return String(id);
  throw new Error(`an id must be a whole number, or text of 1 to ${LONGEST_ID} characters.`);
}
