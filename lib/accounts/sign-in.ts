import type { NextAuthOptions, Profile, User as SessionUser } from "next-auth";
import { decode } from "next-auth/jwt";
import credentials from "next-auth/providers/credentials";
import type { OAuthConfig } from "next-auth/providers/oauth";
import { type Actor, demoEmail, Role } from "@/lib/contracts/people";
import { Refusal } from "@/lib/contracts/refusal";
import { db } from "@/lib/platform/database";
import { log } from "@/lib/platform/log";
import { settings } from "@/lib/platform/settings";
import type { User } from "@/prisma/client/client";
import { actorOfSession } from "./actors";
import { checkPassword } from "./passwords";
import { hashSecret } from "./secrets";
import { admitThroughSso } from "./single-sign-on";

const NOT_ADMITTED = "not-admitted";

type Identity = SessionUser & { epoch: number };

function identityOf({ id, sessionEpoch }: User): Identity {
  return { id, epoch: sessionEpoch };
}

function isSecure(): boolean {
  return settings().DOCKET_PUBLIC_URL.startsWith("https:");
}

/** Browsers share cookies between ports, so the name differs for each installation on a host. */
export function sessionCookieName(): string {
  return `${isSecure() ? "__Host-" : ""}docket-${hashSecret(settings().DOCKET_SESSION_SECRET).slice(0, 8)}`;
}

export async function actorOfCookie(cookie: string | undefined): Promise<Actor | null> {
  const claims = await decode({ token: cookie, secret: settings().DOCKET_SESSION_SECRET }).catch(() => null);
  return claims?.sub && typeof claims.epoch === "number" ? actorOfSession(claims.sub, claims.epoch) : null;
}

const passwordProvider = credentials({
  id: "password",
  credentials: { email: {}, password: {} },
  // next-auth hands a thrown error's message to the browser.
  authorize: (form) =>
    checkPassword(String(form?.email), String(form?.password)).then(identityOf, (error: unknown) => {
      if (error instanceof Refusal) throw error;
      log.error({ err: error }, "A sign-in failed");
      throw new Error("Docket failed. The server's log has the cause.");
    }),
});

const demoProvider = credentials({
  id: "demo",
  credentials: { role: {} },
  async authorize(form) {
    const { data: role } = Role.safeParse(form?.role);
    const user = role && (await db.user.findUnique({ where: { email: demoEmail(role), deactivatedAt: null } }));
    return user ? identityOf(user) : null;
  },
});

function oidcProvider(issuer: string): OAuthConfig<Profile> {
  return {
    id: "oidc",
    name: "Single sign-on",
    type: "oauth",
    wellKnown: `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
    clientId: settings().DOCKET_OIDC_CLIENT_ID,
    clientSecret: settings().DOCKET_OIDC_CLIENT_SECRET,
    authorization: { params: { scope: "openid email profile" } },
    checks: ["pkce", "state", "nonce"],
    idToken: true,
    userinfo: {
      // In the code flow, a provider may keep the address out of the ID token (OpenID Connect Core, section 5.4).
      async request({ client, tokens }) {
        const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        return "email_verified" in tokenSet.claims() ? tokenSet.claims() : client.userinfo(tokenSet);
      },
    },
    async profile(claims) {
      const user = await admitThroughSso({ ...claims, sub: `${issuer} ${claims.sub}` }, settings().DOCKET_OIDC_DOMAIN);
      return user ? identityOf(user) : { id: NOT_ADMITTED };
    },
  };
}

export function authOptions(): NextAuthOptions {
  const { DOCKET_DEMO, DOCKET_OIDC_ISSUER } = settings();
  return {
    secret: settings().DOCKET_SESSION_SECRET,
    session: { strategy: "jwt", maxAge: 14 * 86_400 },
    cookies: {
      sessionToken: {
        name: sessionCookieName(),
        options: { httpOnly: true, sameSite: "lax", path: "/", secure: isSecure() },
      },
    },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      passwordProvider,
      ...(DOCKET_DEMO ? [demoProvider] : []),
      ...(DOCKET_OIDC_ISSUER ? [oidcProvider(DOCKET_OIDC_ISSUER)] : []),
    ],
    logger: {
      error: (code, detail) => log.warn({ code, err: "error" in detail ? detail.error : detail }, "A sign-in failed"),
    },
    callbacks: {
      signIn: ({ user }) => user.id !== NOT_ADMITTED,
      jwt: ({ token, user }) => (user ? { sub: user.id, epoch: (user as Identity).epoch } : token),
    },
  };
}
