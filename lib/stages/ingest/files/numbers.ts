import type { ImportOptions } from "@/lib/contracts/imports";

/** What is wrong with one cell. The row adds where it is. */
export class BadCell extends Error {}

const BOOLEANS = new Map(Object.entries({ true: 1, yes: 1, y: 1, t: 1, false: 0, no: 0, n: 0, f: 0 }));
const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/;
const WITH_POINT = /^[-+]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?$/;
const WITH_COMMA = /^[-+]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?(e[-+]?\d+)?$/;
const SPACED_THOUSANDS = /(?<=\d)[\s'’](?=\d{3}(?!\d))/g;

type Mark = NonNullable<ImportOptions["decimal"]>;

/**
 * Reads the numbers of one file. 1,234 is over a thousand in one country and about one in the next, so it is read only
 * once the file has shown which decimal mark it uses. 1.234 is about one, unless commas or semicolons suggest otherwise.
 */
export function numberReader(stated: Mark | undefined): (text: string, delimiter?: string) => number {
  let mark = stated;

  return (cell, delimiter) => {
    if (/^\d+$/.test(cell)) return Number(cell);
    const lowerCase = cell.toLowerCase();
    const boolean = BOOLEANS.get(lowerCase);
    if (boolean !== undefined) return boolean;

    if (cell.endsWith("%"))
      throw new BadCell("could be a share or a number of points. Remove the % sign, and use the plan's scale");
    const text = lowerCase
      .replace("−", "-")
      .replace(SPACED_THOUSANDS, "")
      .replace(/^(-?)[$€£]\s?|\s?[$€£]$/g, "$1");
    const readings = {
      point: WITH_POINT.test(text) ? text.replaceAll(",", "") : "",
      comma: WITH_COMMA.test(text) ? text.replaceAll(".", "").replace(",", ".") : "",
    };
    const possible = (["point", "comma"] as const).filter((each) => PLAIN.test(readings[each]));
    if (!possible[0]) throw new BadCell("is not a number. Leave the cell blank if there is no value");
    if (readings.point === readings.comma) return Number(readings.point);

    if (possible.length > 1 && !mark && (text.includes(",") || delimiter === ";")) {
      throw new BadCell("is ambiguous. Say which decimal mark the file uses: --decimal point or --decimal comma");
    }
    mark ??= possible[0];
    if (!possible.includes(mark)) {
      throw new BadCell(
        `does not fit the decimal ${mark} that the file has used so far. If that is wrong, set --decimal`,
      );
    }
    return Number(readings[mark]);
  };
}
