import { signedInPage } from "@/app/signed-in";
import { ConnectionsCard } from "@/components/judges/connections-card";
import { InviteButton, ManageButton } from "@/components/people/person-dialogs";
import { PolicyForm } from "@/components/people/policy-form";
import { TokenTable } from "@/components/people/token-table";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Table } from "@/components/ui/table";
import { listConnections } from "@/lib/accounts/connections";
import { listPeople } from "@/lib/accounts/people";
import { listTokens } from "@/lib/accounts/tokens";
import { readPolicy } from "@/lib/accounts/workspace";

export default signedInPage(async (actor) => {
  const people = await listPeople(actor);
  return (
    <>
      <PageHeader title="Admin" />
      <Card
        flush
        title="People"
        hint="An admin has no other role’s powers unless given that role too."
        aside={<InviteButton />}
      >
        <Table
          caption="People"
          columns={["Person", "Roles", "Status", ""]}
          figures={1}
          rows={people.map((person) => [
            <div key="person">
              <div className="font-medium">{person.name}</div>
              {person.name !== person.email && <div className="text-muted text-xs">{person.email}</div>}
            </div>,
            person.roles.join(", "),
            <Badge key="status" tone={person.active && person.hasSignedUp ? "good" : "neutral"}>
              {person.active ? (person.hasSignedUp ? "Active" : "No password yet") : "Deactivated"}
            </Badge>,
            <ManageButton key={person.id} person={person} />,
          ])}
        />
      </Card>
      <Card title="Workspace policy" hint="A version keeps the policy that was in force when it was submitted.">
        <PolicyForm {...await readPolicy()} />
      </Card>
      <ConnectionsCard connections={await listConnections(actor)} />
      <Card
        flush
        title="Ingest keys"
        hint="A key lets an application read its configuration, send events and pairs, and stop a shadow. It can do nothing else."
      >
        <TokenTable caption="Ingest keys" path="ingest-keys" tokens={await listTokens(actor, "ingest")} />
      </Card>
    </>
  );
});
