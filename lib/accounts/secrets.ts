import { hash, randomBytes, scrypt, timingSafeEqual } from "node:crypto";

/** 256 random bits need no salt or stretching: only the hash is stored, and it cannot be reversed. */
export function newSecret(prefix = ""): { secret: string; hash: string } {
  const secret = prefix + randomBytes(32).toString("base64url");
  return { secret, hash: hashSecret(secret) };
}

export function hashSecret(secret: string): string {
  return hash("sha256", secret);
}

// One of OWASP's equivalent settings for scrypt.
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };

function stretch(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize("NFKC"), salt, 32, COST, (error, key) => (error ? reject(error) : resolve(key))),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  return `scrypt1$${salt}$${(await stretch(password, salt)).toString("base64url")}`;
}

/** Takes as long without a stored hash as with one, so that timing does not tell who has an account. */
export async function passwordMatches(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, salt = "", key] = stored?.split("$") ?? [];
  const attempt = await stretch(password, salt);
  return key !== undefined && timingSafeEqual(attempt, Buffer.from(key, "base64url"));
}
