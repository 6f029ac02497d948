import { isDeepStrictEqual } from "node:util";
import { signedInPage } from "@/app/signed-in";
import { Editor } from "@/components/editor/editor";
import { BlindedNotice } from "@/components/experiments/blinded-notice";
import { PageHeader } from "@/components/ui/page-header";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { refuseIf } from "@/lib/contracts/refusal";
import { VersionAddress } from "@/lib/contracts/requests";
import { isEditable, type VersionView } from "@/lib/contracts/version";
import { whyLacksRole } from "@/lib/rules/permissions";
import { readCatalogue } from "@/lib/stages/experiments/catalogue";
import { previewDraft } from "@/lib/stages/experiments/preview-draft";
import { readVersion } from "@/lib/stages/experiments/read-version";

const CATALOGUE_CHANGED =
  "A metric has changed in the catalogue since this was saved. Saving takes the new one, shown here.";

function whatSavingDoes({ state, version }: VersionView): string | null {
  if (state === "draft") return null;
  return isEditable(state)
    ? "This version has been submitted. Saving a change returns it to draft and voids its approvals."
    : `Version ${version} can no longer change. Saving drafts version ${version + 1}, whose data stays apart.`;
}

export default signedInPage(async (actor, { key }) => {
  refuseIf(whyLacksRole(actor, "owner"));
  const view = await readVersion(actor, parseOrRefuse(VersionAddress, { key }));
  const { experiment, source, revision, state } = view;
  const existing = { key: experiment, revision, autosave: state === "draft" };
  const isOutdated =
    source !== null && !isDeepStrictEqual((await previewDraft(actor, source)).definition, view.definition);
  const notice = [whatSavingDoes(view), isOutdated && CATALOGUE_CHANGED].filter(Boolean).join(" ");
  return (
    <>
      <PageHeader title={`Edit ${experiment}`} />
      {source === null ? (
        <BlindedNotice view={view} />
      ) : (
        <Editor
          start={{ source, existing, notice }}
          catalogue={await readCatalogue()}
          backupName={`${actor.id}:${experiment}`}
        />
      )}
    </>
  );
});
