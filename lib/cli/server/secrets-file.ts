import { generateKeyPairSync, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

export type Secrets = { demo: boolean; databasePassword: string; sessionSecret: string; signingKey: string };

export function secretsPath(folder: string): string {
  return join(folder, "secrets.json");
}

/** Generates the secrets on first start. They never change afterwards. */
export async function loadSecrets(folder: string, demo: boolean): Promise<Secrets> {
  const path = secretsPath(folder);
  if (!existsSync(path)) {
    const secrets: Secrets = {
      demo,
      databasePassword: randomBytes(24).toString("hex"),
      sessionSecret: randomBytes(32).toString("hex"),
      signingKey: generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    };
    await writeFile(`${path}.new`, JSON.stringify(secrets, null, 2), { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
  }
  return JSON.parse(await readFile(path, "utf8")) as Secrets;
}
