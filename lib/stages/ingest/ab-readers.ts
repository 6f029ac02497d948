import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { eventsReadBy, type Metric } from "@/lib/contracts/metric";
import { plural } from "@/lib/contracts/wording";
import type { Row } from "./files/row";
import { attributeReader, type RowReader, strangers, TIME_LOOKALIKES } from "./row-reader";

/** An event without a value counts as 1, but only where that can be meant: it is counted, and never has a value. */
function valueReader({ metrics }: AbDefinition): (row: Row, name: string) => number {
  const isMeasured = (metric: Metric): boolean =>
    metric.type === "average" || metric.type === "quantile" || "above" in metric;
  const hasValues = new Map(metrics.filter(isMeasured).map(({ event }) => [event, true]));
  const used = new Set(eventsReadBy(metrics));

  return (row, name) => {
    const value = row.number("value");
    if (value === null && row.optionalId("value") !== null)
      row.fail("value", "is no value. Leave out the row if the event did not happen");
    if (!used.has(name)) return value ?? 1;
    if (hasValues.get(name) === (value === null)) {
      row.fail(
        "value",
        value === null
          ? `needs a value, as ${name} is measured by them`
          : `follows ${name} rows without a value, which count as 1. Give them values too`,
      );
    }
    hasValues.set(name, value !== null);
    return value ?? 1;
  };
}

export function abReaders(definition: AbDefinition): Record<"units" | "exposures" | "outcomes", RowReader> {
  const variants = definition.variants.map(({ key }) => key);
  const events = eventsReadBy(definition.metrics);
  const { fields: attributes, read: readAttributes, notes } = attributeReader(definition);
  const readValue = valueReader(definition);
  const names = strangers(events, (name, rows) => `No metric uses the event "${name}" (${plural(rows, "row")}).`);

  const readExposure = (
    row: Row,
    id: string | undefined,
  ): { unit: string; time: string | null } & Record<string, unknown> => ({
    unit: id ? `row:${id}` : row.id("unit"),
    variant: row.choice("variant", variants),
    time: row.time("time"),
    attributes: readAttributes(row),
  });

  return {
    units: {
      fields: ["unit", "variant", "time", ...events, ...attributes],
      expected: [...events, ...attributes],
      lookalikes: { time: TIME_LOOKALIKES },
      notes,
      read(row, id) {
        const exposure = readExposure(row, id);
        const rows: ReturnType<RowReader["read"]> = [["exposure", exposure]];
        for (const name of events) {
          const value = row.number(name);
          if (value !== null) rows.push(["outcome", { unit: exposure.unit, name, value, time: exposure.time }]);
        }
        return rows;
      },
    },
    exposures: {
      fields: ["unit", "variant", "time", ...attributes],
      expected: ["time", ...attributes],
      read: (row, id) => [["exposure", readExposure(row, id)]],
      notes,
    },
    outcomes: {
      fields: ["id", "unit", "name", "value", "time"],
      expected: [],
      lookalikes: { id: ["event_id"], value: ["result", "amount", "score", "val", "count", "outcome", "event_value"] },
      read(row) {
        const name = names.match(row.id("name"));
        const time = row.require("time", row.time("time"));
        return [
          ["outcome", { key: row.optionalId("id"), unit: row.id("unit"), name, value: readValue(row, name), time }],
        ];
      },
      notes: names.notes,
    },
  };
}
