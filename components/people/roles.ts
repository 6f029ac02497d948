import type { Role } from "@/lib/contracts/people";

export const ROLE_PURPOSES: Record<Role, string> = {
  owner: "Drafts, launches and stops experiments",
  approver: "Signs plans and records decisions",
  reviewer: "Judges pairs of answers, blind",
  viewer: "Reads plans and records",
  admin: "Manages people and the workspace policy",
};
