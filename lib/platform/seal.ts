import { createPublicKey, sign, verify } from "node:crypto";
import type { Seal } from "@/lib/contracts/record";
import { digestOf } from "./digest";

/** The digest covers the link to the previous record, so that a record cannot be moved within the chain. */
function sealedDigest(body: object, previous: string | null): string {
  return digestOf({ ...body, seal: { previous } });
}

export function seal<Body extends object>(
  body: Body,
  previous: string | null,
  privateKey: string,
): Body & { seal: Seal } {
  const digest = sealedDigest(body, previous);
  return {
    ...body,
    seal: { digest, previous, signature: sign(null, Buffer.from(digest), privateKey).toString("base64") },
  };
}

export function whySealIsBroken({ seal, ...body }: { seal: Seal }, publicKey: string): string | null {
  if (sealedDigest(body, seal.previous) !== seal.digest) return "Its content has changed since it was sealed.";
  const signed = verify(null, Buffer.from(seal.digest), publicKey, Buffer.from(seal.signature, "base64"));
  return signed ? null : "It was not signed with this key.";
}

export function publicKeyOf(privateKey: string): string {
  return createPublicKey(privateKey).export({ type: "spki", format: "pem" }).toString();
}

export function isEd25519(pem: string): boolean {
  try {
    return createPublicKey(pem).asymmetricKeyType === "ed25519";
  } catch {
    return false;
  }
}
