import { signedInPage } from "@/app/signed-in";
import { Editor } from "@/components/editor/editor";
import { PageHeader } from "@/components/ui/page-header";
import { refuseIf } from "@/lib/contracts/refusal";
import { whyLacksRole } from "@/lib/rules/permissions";

export default signedInPage(async (actor) => {
  refuseIf(whyLacksRole(actor, "owner"));
  return (
    <>
      <PageHeader title="New experiment" />
      <Editor source="" revision={null} />
    </>
  );
});
