import { RateLimiterPrisma, RateLimiterRes } from "rate-limiter-flexible";
import type { Actor, PasswordChange } from "@/lib/contracts/people";
import { Email } from "@/lib/contracts/primitives";
import { forbidden, Refusal } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import type { User } from "@/prisma/client/client";
import { hashPassword, passwordMatches } from "./secrets";

export const ATTEMPTS = 10;

const attempts = new RateLimiterPrisma({
  storeClient: db,
  tableName: "signInAttempt",
  points: ATTEMPTS,
  duration: 15 * 60,
});

export async function forgetAttempts(email: string): Promise<void> {
  await attempts.delete(email);
}

/** Throttled by address, whether or not it has an account. */
export async function checkPassword(address: string, password: string): Promise<User> {
  const wrong = new Refusal(forbidden("wrong-password", "The email address or the password is wrong."));
  const { data: email } = Email.safeParse(address);
  if (!email) throw wrong;

  await attempts.consume(email).catch((result: unknown) => {
    if (!(result instanceof RateLimiterRes)) throw result;
    throw new Refusal(
      forbidden("throttled", `Too many attempts. Try again in ${Math.ceil(result.msBeforeNext / 60_000)} minutes.`),
    );
  });
  const user = await db.user.findUnique({ where: { email, deactivatedAt: null } });
  if (!(await passwordMatches(password, user?.passwordHash)) || !user) throw wrong;
  await forgetAttempts(email);
  return user;
}

/** Ends every browser session of this person. */
export async function changePassword(actor: Actor, { current, password }: PasswordChange): Promise<void> {
  await checkPassword(actor.email, current);
  const passwordHash = await hashPassword(password);
  await db.$transaction(async (tx) => {
    await tx.user.update({ where: { id: actor.id }, data: { passwordHash, sessionEpoch: { increment: 1 } } });
    await audit(tx, actor, { type: "user.password_set" });
  });
}
