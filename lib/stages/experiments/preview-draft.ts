import type { Actor } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import type { Preview } from "@/lib/contracts/requests";
import { checkDefinition } from "@/lib/rules/check-definition";
import { whyLacksRole } from "@/lib/rules/permissions";
import { readDefinition } from "@/lib/rules/read-definition";

/** What saving and submitting this text would find. Nothing is stored. */
export async function previewDraft(actor: Actor, source: string): Promise<Preview> {
  refuseIf(whyLacksRole(actor, "owner"));
  const { value: definition, errors } = readDefinition(source);
  return errors
    ? { definition: null, errors, issues: [] }
    : { definition, errors: [], issues: checkDefinition(definition) };
}
