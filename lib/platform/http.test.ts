import { gzipSync } from "node:zlib";
import { PrismaPg } from "@prisma/adapter-pg";
import { expect, test } from "vitest";
import { z } from "zod";
import { PrismaClient } from "@/prisma/client/client";
import { createThrottle } from "./back-pressure";
import { problemResponse, readJson } from "./http";

const read = (body, encoding) =>
  readJson(
    new Request("http://localhost", { method: "POST", body, headers: { "content-encoding": encoding } }),
    z.json(),
  );
const answerOf = (response) => [response.status, response.headers.get("retry-after")];

test("gzip is inflated, but never past the limit", async () => {
  expect(await read(gzipSync('["語"]'), "gzip")).toEqual(["語"]);
  await expect(read(gzipSync(" ".repeat(2 ** 21)), "gzip")).rejects.toMatchObject({ reason: { code: "too-large" } });
  await expect(read("[]", "gzip")).rejects.toMatchObject({ reason: { code: "malformed-gzip" } });
  await expect(read("[]", "br")).rejects.toMatchObject({ reason: { code: "unknown-encoding" } });
});

test("work over the capacity is not begun, and is asked to come again", async () => {
  const throttle = createThrottle(1, 10);
  let fail;
  const held = throttle(10, () => new Promise((_resolve, reject) => (fail = reject)));
  const turnedAway = await throttle(1, () => expect.fail("It began")).catch(problemResponse);
  expect(answerOf(turnedAway)).toEqual([429, "1"]);

  fail(new Error("Lost"));
  await expect(held).rejects.toThrow("Lost");
  expect(await throttle(1, async () => "done")).toBe("done");
});

test("a database that has gone away is a reason to come again", async () => {
  const connectionString = process.env.DATABASE_URL;
  const client = new PrismaClient({ adapter: new PrismaPg({ connectionString }) });
  const error = await client.$executeRaw`SELECT pg_terminate_backend(pg_backend_pid())`.catch((thrown) => thrown);
  expect(answerOf(problemResponse(error))).toEqual([503, "5"]);
  await client.$disconnect();
});
