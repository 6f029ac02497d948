import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { db } from "./database";
import { migrate } from "./migrate";

const TYPES = {
  String: "text",
  Int: "int4",
  BigInt: "int8",
  Float: "float8",
  Boolean: "bool",
  DateTime: "timestamptz",
  Json: "jsonb",
};

function columnsInSchema() {
  const files = readdirSync("prisma/schema").map((name) => readFileSync(`prisma/schema/${name}`, "utf8"));
  const models = files.join("\n").matchAll(/^model \w+ \{(.*?)^\}/gms);
  return [...models].flatMap(([, body]) => {
    const table = /@@map\("(\w+)"\)/.exec(body)[1];
    return [...body.matchAll(/^ {2}(\w+) +(\w+)(\?|\[\])?(.*)$/gm)]
      .filter(([, , type]) => type in TYPES)
      .map(([, field, type, modifier, attributes]) => {
        const column = /@map\("(\w+)"\)/.exec(attributes)?.[1] ?? field;
        const stored = attributes.includes("@db.Uuid") ? "uuid" : TYPES[type];
        return `${table}.${column} ${modifier === "[]" ? "_" : ""}${stored} ${modifier === "?" ? "YES" : "NO"}`;
      });
  });
}

test("the migrated tables have the columns that the Prisma schema declares", async () => {
  const rows = await db.$queryRaw`
    SELECT format('%s.%s %s %s', table_name, column_name, udt_name, is_nullable) AS column
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_schema = 'public' AND table_type = 'BASE TABLE' AND table_name <> '_prisma_migrations'`;
  expect(rows.map(({ column }) => column).sort()).toEqual(columnsInSchema().sort());
});

test("times survive a server that is not in UTC", async () => {
  const time = new Date("2027-01-02T03:04:05.678Z");
  await db.signInAttempt.create({ data: { key: "zone", points: 1, expire: time } });
  expect(await db.$queryRaw`SELECT date_part('epoch', expire) AS seconds FROM sign_in_attempt`).toEqual([
    { seconds: time.getTime() / 1000 },
  ]);
});

test("migrating again changes nothing, and a database from a newer release is refused", async () => {
  const again = () => migrate(process.env.DATABASE_URL, "prisma/migrations");
  const history = await db.$queryRaw`TABLE _prisma_migrations`;
  await Promise.all([again(), again()]);
  expect(await db.$queryRaw`TABLE _prisma_migrations`).toEqual(history);

  await db.$executeRaw`INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('x', 'x', '9999_future')`;
  await expect(again()).rejects.toThrow(/newer Docket/);
});
