import { signedInPage } from "@/app/signed-in";
import { PasswordForm } from "@/components/people/account-forms";
import { TokenTable } from "@/components/people/token-table";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { listTokens } from "@/lib/accounts/tokens";

export default signedInPage(async (actor) => (
  <>
    <PageHeader title="Account">
      {actor.email} · {actor.roles.join(", ")}
    </PageHeader>
    <Card flush title="Personal tokens" hint="A token acts as you. The command line reads it from DOCKET_TOKEN.">
      <TokenTable caption="Personal tokens" path="tokens" tokens={await listTokens(actor, "personal")} />
    </Card>
    <Card title="Password" hint="Changing it signs you out everywhere.">
      <PasswordForm />
    </Card>
  </>
));
