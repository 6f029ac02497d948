import { endpoint } from "@/app/api/endpoint";
import { issuePasswordLink } from "@/lib/accounts/access-links";
import { addPerson, listPeople } from "@/lib/accounts/people";
import { Invitation } from "@/lib/contracts/people";
import { readJson } from "@/lib/platform/http";

export const GET = endpoint(async (actor) => ({ people: await listPeople(actor) }));

export const POST = endpoint(async (actor, { request }) => {
  const person = await addPerson(actor, await readJson(request, Invitation));
  return { ...person, link: await issuePasswordLink(actor, person.id) };
});
