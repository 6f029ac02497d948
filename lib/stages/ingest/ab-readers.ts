import type { AbDefinition } from "@/lib/contracts/definition";
import { eventsOf } from "@/lib/contracts/metric";
import { plural } from "@/lib/contracts/wording";
import type { Row } from "./files/row";
import { attributeReader, type RowReader, strangers } from "./row-reader";

export function abReaders(definition: AbDefinition): Record<"units" | "exposures" | "outcomes", RowReader> {
  const variants = definition.variants.map(({ key }) => key);
  const events = [...new Set(definition.metrics.flatMap(eventsOf))];
  const { fields: attributes, read: readAttributes } = attributeReader(definition);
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
      expected: attributes,
      read: (row, id) => [["exposure", readExposure(row, id)]],
    },
    outcomes: {
      fields: ["id", "unit", "name", "value", "time"],
      expected: [],
      read: (row) => [
        [
          "outcome",
          {
            key: row.optionalId("id"),
            unit: row.id("unit"),
            name: names.match(row.id("name")),
            value: row.number("value") ?? 1,
            time: row.require("time", row.time("time")),
          },
        ],
      ],
      notes: names.notes,
    },
  };
}
