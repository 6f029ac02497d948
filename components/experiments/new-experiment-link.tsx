import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Actor } from "@/lib/contracts/people";
import { ButtonLink } from "../ui/button";

export function NewExperimentLink({ actor }: { actor: Actor }): ReactNode {
  if (!actor.roles.includes("owner")) return null;
  return (
    <ButtonLink look="primary" href="/new">
      <Plus /> New experiment
    </ButtonLink>
  );
}
