import { DateTime, Info } from "luxon";
import type { ImportOptions } from "@/lib/contracts/imports";
import { invalid, Refusal } from "@/lib/contracts/refusal";
import { BadCell } from "./numbers";

const ISO_WITH_ZONE = /^\d{4}-\d\d-(0[1-9]|1\d|2[0-8])T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
const EPOCH = /^\d{9,13}(\.\d+)?$/;
const CLOCK =
  /(?:T|,?\s+(?:at )?)(\d{1,2})(:\d\d(?::\d\d(?:[.,]\d+)?)?)\s*([AP]M)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/;
const WORDED = ["d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy"];

type Order = NonNullable<ImportOptions["dateOrder"]>;

function isoDate(year: string, month: string, day: string): string {
  return `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
}

/** Reads the times of one file, as ISO text. 03/04/2026 is read only once the order of day and month is known. */
export function timeReader({ zone, dateOrder }: Pick<ImportOptions, "zone" | "dateOrder">): (text: string) => string {
  if (!Info.normalizeZone(zone).isValid) {
    throw new Refusal(invalid("unknown-zone", `"${zone}" is not a time zone. Use a name such as Europe/Berlin.`));
  }
  let order = dateOrder;

  function dateOf(text: string): string | null | undefined {
    const [, year, month = "", day = ""] = YEAR_FIRST.exec(text) ?? [];
    if (year && (text.length === 8 || /\D.*\D/.test(text))) return isoDate(year, month, day);

    const [, first = "", , second = "", lastYear] = YEAR_LAST.exec(text) ?? [];
    if (lastYear) {
      const shown: Order | undefined = Number(first) > 12 ? "dmy" : Number(second) > 12 ? "mdy" : undefined;
      order ??= shown;
      if (!order && Number(first) !== Number(second)) {
        throw new BadCell("could have the day or the month first. Say which: --date-order dmy or --date-order mdy");
      }
      return order === "mdy" ? isoDate(lastYear, first, second) : isoDate(lastYear, second, first);
    }

    const words = text.replace(/^[a-z]+day,? |^[a-z]{3}, /i, "").replace(/[-,\s]+/g, " ");
    const readings = WORDED.map((format) => DateTime.fromFormat(words, format, { locale: "en-US", zone: "UTC" }));
    return readings.find(({ isValid }) => isValid)?.toISODate();
  }

  function millisOf(text: string): number {
    if (ISO_WITH_ZONE.test(text)) return Date.parse(text);
    // Seconds pass this mark in the year 5138; milliseconds passed it in 1973.
    if (EPOCH.test(text)) return Math.round(Number(text) * (Number(text) < 1e11 ? 1000 : 1));

    const [clock = "", hour = "0", rest = ":00", half, offset = ""] = CLOCK.exec(text) ?? [];
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    const date = dateOf(text.slice(0, text.length - clock.length));
    const iso = `${date}T${String(hours).padStart(2, "0")}${rest}${/^[a-z]/i.test(offset) ? "Z" : offset}`;
    return DateTime.fromISO(iso, { zone }).toMillis();
  }

  return (text) => {
    const millis = text.length < 100 ? millisOf(text) : NaN;
    if (millis >= 0 && millis < Date.UTC(3000, 0)) return new Date(millis).toISOString();
    throw new BadCell("is not a time from 1970 on. Write it as 2027-01-31T09:00:00Z");
  };
}
