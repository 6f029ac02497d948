import { generateKeyPairSync, randomBytes } from "node:crypto";
import pg from "pg";
import { afterAll, inject } from "vitest";
import { db } from "@/lib/platform/database";

const name = `test_${randomBytes(6).toString("hex")}`;
const client = new pg.Client(inject("clusterUrl"));
await client.connect();
await client.query(`CREATE DATABASE ${name} TEMPLATE migrated`);
await client.end();

Object.assign(process.env, {
  DATABASE_URL: inject("clusterUrl").replace(/postgres$/, name),
  DOCKET_PUBLIC_URL: "http://127.0.0.1:3000",
  DOCKET_SESSION_SECRET: randomBytes(32).toString("hex"),
  DOCKET_SIGNING_KEY: generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }),
});

afterAll(() => db.$disconnect());
