import { z } from "zod";
import { Email, Name } from "./primitives";

export const Role = z.enum(["admin", "owner", "approver", "reviewer", "viewer"]);
export type Role = z.infer<typeof Role>;

const Roles = z
  .array(Role)
  .min(1, "needs at least one role")
  .transform((roles) => Role.options.filter((role) => roles.includes(role)));

export type Actor = { id: string; email: string; name: string; roles: Role[] };

const Password = z.string().min(12, "must be at least 12 characters").max(256, "must be at most 256 characters");

export const Invitation = z.strictObject({ email: Email, name: Name.optional(), roles: Roles });
export type Invitation = z.infer<typeof Invitation>;

export const Joining = z.strictObject({ secret: z.string().max(200), name: Name, password: Password, email: Email });
export type Joining = z.infer<typeof Joining>;

export const NewToken = z.strictObject({ name: Name });

export const Access = z.strictObject({ roles: Roles, active: z.boolean() });
export type Access = z.infer<typeof Access>;

export type Person = Actor & { active: boolean; hasSignedUp: boolean };

export const PasswordChange = z.strictObject({ current: z.string().max(256), password: Password });
export type PasswordChange = z.infer<typeof PasswordChange>;

export const Policy = z.strictObject({ solo: z.boolean(), approvalsRequired: z.int().min(1).max(10) });
export type Policy = z.infer<typeof Policy>;

export function demoEmail(role: Role): string {
  return `${role}@demo.example`;
}

export type TokenView = { id: string; name: string; createdAt: Date; lastUsedAt: Date | null };

export type TokenKind = "personal" | "ingest";

/** An application, which is not a person and has no role. */
export type IngestKey = { ingestKey: string };
