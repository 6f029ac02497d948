import { createCipheriv, createDecipheriv, createPrivateKey, hkdfSync, randomBytes } from "node:crypto";
import { settings } from "./settings";

const CIPHER = "aes-256-gcm";

/** Derived from the signing key, which every process already has and no database dump holds. */
function secretKey(): Buffer {
  const signingKey = createPrivateKey(settings().DOCKET_SIGNING_KEY).export({ type: "pkcs8", format: "der" });
  return Buffer.from(hkdfSync("sha256", signingKey, "", "docket stored secrets", 32));
}

/** The result can be decrypted only for the same `purpose`. */
export function encrypt(secret: string, purpose: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, secretKey(), nonce).setAAD(Buffer.from(purpose));
  const body = Buffer.concat([cipher.update(secret), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
}

export function decrypt(stored: string, purpose: string): string {
  const bytes = Buffer.from(stored, "base64");
  const decipher = createDecipheriv(CIPHER, secretKey(), bytes.subarray(0, 12));
  decipher.setAAD(Buffer.from(purpose)).setAuthTag(bytes.subarray(12, 28));
  return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
}
