import type { ReactNode } from "react";
import type { PageProps } from "@/app/signed-in";
import { JoinForm } from "@/components/people/entrance-forms";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { PageHeader } from "@/components/ui/page-header";
import { readLink } from "@/lib/accounts/access-links";
import { Refusal } from "@/lib/contracts/refusal";

export default async function JoinPage({ params }: PageProps): Promise<ReactNode> {
  const { secret = "" } = await params;
  const invited = await readLink(secret).catch((error: unknown) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  if (invited instanceof Refusal) {
    return (
      <Empty heading="h1" title="This link no longer works" action={<ButtonLink href="/sign-in">Sign in</ButtonLink>}>
        {invited.message}
      </Empty>
    );
  }
  return (
    <>
      <PageHeader title={invited ? "Set your password" : "Create the first admin"}>
        {!invited && "You get every role, and can invite the rest of your team."}
      </PageHeader>
      <Card>
        <JoinForm secret={secret} invited={invited} />
      </Card>
    </>
  );
}
