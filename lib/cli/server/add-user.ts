import { existsSync } from "node:fs";
import { issuePasswordLink } from "@/lib/accounts/access-links";
import { addPerson, changeAccess, listPeople } from "@/lib/accounts/people";
import { createToken } from "@/lib/accounts/tokens";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Invitation } from "@/lib/contracts/people";
import { settings } from "@/lib/platform/settings";
import { serverUrl } from "../client";
import { dataFolder, openInstallation } from "./installation";
import { secretsPath } from "./secrets-file";

export type AddUserOptions = { roles: string; name?: string; data?: string; printToken?: boolean };

export async function addUser(email: string, { roles, name, data, printToken }: AddUserOptions): Promise<void> {
  const invitation = parseOrRefuse(Invitation, { email, name, roles: roles.split(",").map((role) => role.trim()) });
  const folder = dataFolder(data, false);
  if (!existsSync(secretsPath(folder))) console.error(`Setting up a new Docket in ${folder}.`);

  const close = await openInstallation({ folder, url: serverUrl(), demo: false, toServe: false });
  try {
    const known = (await listPeople(null)).find((person) => person.email === invitation.email);
    const person = known
      ? await changeAccess(null, known.id, { roles: invitation.roles, active: true })
      : await addPerson(null, invitation);
    if (printToken) console.log((await createToken(person, "personal", "Command line")).token);
    else console.log(settings().DOCKET_PUBLIC_URL + (await issuePasswordLink(null, person.id)));
  } finally {
    await close();
  }
}
