import { signedInPage } from "@/app/signed-in";
import { Editor } from "@/components/editor/editor";
import { TemplateChoice } from "@/components/editor/template-choice";
import { PageHeader } from "@/components/ui/page-header";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { refuseIf } from "@/lib/contracts/refusal";
import { DraftOrigin } from "@/lib/contracts/requests";
import { whyLacksRole } from "@/lib/rules/permissions";
import { readCatalogue } from "@/lib/stages/experiments/catalogue";
import { startDraft } from "@/lib/stages/experiments/start-draft";

export default signedInPage(async (actor, params) => {
  refuseIf(whyLacksRole(actor, "owner"));
  if (Object.keys(params).length === 0) {
    return (
      <>
        <PageHeader title="New experiment">What are you changing?</PageHeader>
        <TemplateChoice />
      </>
    );
  }
  const start = await startDraft(actor, parseOrRefuse(DraftOrigin, params));
  return (
    <>
      <PageHeader title={start.existing ? `New version of ${start.existing.key}` : "New experiment"} />
      <Editor
        key={JSON.stringify(params)}
        start={start}
        catalogue={await readCatalogue()}
        backupName={`${actor.id}:${JSON.stringify(params)}`}
      />
    </>
  );
});
