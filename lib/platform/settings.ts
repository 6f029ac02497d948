import { z } from "zod";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { isEd25519 } from "./seal";

const Environment = z
  .object({
    DATABASE_URL: z.string().regex(/^postgres(ql)?:\/\//, "must begin with postgresql://"),
    DOCKET_PUBLIC_URL: z.url({ protocol: /^https?$/ }).transform((url) => new URL(url).origin),
    DOCKET_SESSION_SECRET: z.string().min(32),
    DOCKET_SIGNING_KEY: z
      .string()
      .refine((pem) => pem.includes("PRIVATE KEY") && isEd25519(pem), "must be an Ed25519 private key in PEM form"),
    DOCKET_DEMO: z.stringbool().default(false),
    DOCKET_PRIVATE_NETWORKS: z
      .string()
      .transform((list) => list.split(",").map((network) => network.trim()))
      .pipe(z.array(z.union([z.cidrv4(), z.cidrv6()], "must be a network such as 10.0.0.0/8")))
      .default([]),
    DOCKET_OIDC_ISSUER: z.url({ protocol: /^https?$/ }).optional(),
    DOCKET_OIDC_CLIENT_ID: z.string().optional(),
    DOCKET_OIDC_CLIENT_SECRET: z.string().optional(),
    DOCKET_OIDC_DOMAIN: z
      .string()
      .toLowerCase()
      .regex(z.regexes.domain, "must be a domain such as example.com")
      .optional(),
  })
  .refine((env) => !env.DOCKET_OIDC_ISSUER || (env.DOCKET_OIDC_CLIENT_ID && env.DOCKET_OIDC_CLIENT_SECRET), {
    path: ["DOCKET_OIDC_ISSUER"],
    error: "needs DOCKET_OIDC_CLIENT_ID and DOCKET_OIDC_CLIENT_SECRET too",
  });

export type Settings = z.infer<typeof Environment>;

let parsed: Settings | undefined;

/** `docket start` fills in whatever the operator left out, before anything reads it. */
export function settings(): Settings {
  return (parsed ??= parseOrRefuse(
    Environment,
    Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)),
  ));
}
