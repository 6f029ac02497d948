import { signedInPage } from "@/app/signed-in";
import { Editor } from "@/components/editor/editor";
import { BlindedNotice } from "@/components/experiments/blinded-notice";
import { PageHeader } from "@/components/ui/page-header";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { refuseIf } from "@/lib/contracts/refusal";
import { VersionAddress } from "@/lib/contracts/requests";
import { whyLacksRole } from "@/lib/rules/permissions";
import { readVersion } from "@/lib/stages/experiments/read-version";

export default signedInPage(async (actor, { key }) => {
  refuseIf(whyLacksRole(actor, "owner"));
  const view = await readVersion(actor, parseOrRefuse(VersionAddress, { key }));
  return (
    <>
      <PageHeader title={`Edit ${view.experiment}`} />
      {view.source === null ? <BlindedNotice view={view} /> : <Editor source={view.source} revision={view.revision} />}
    </>
  );
});
