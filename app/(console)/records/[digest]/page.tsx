import { Columns2 } from "lucide-react";
import Link from "next/link";
import { signedInPage } from "@/app/signed-in";
import { recordPage, versionPage } from "@/components/paths";
import { Downloads } from "@/components/results/downloads";
import { FollowUps } from "@/components/results/follow-ups";
import { ReportView } from "@/components/results/report-view";
import { ShareDialog } from "@/components/results/share-dialog";
import { KIND_NAMES } from "@/components/status";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { RecordAddress } from "@/lib/contracts/results";
import { settings } from "@/lib/platform/settings";
import { whyNotManageLinks } from "@/lib/rules/sharing";
import { readResult } from "@/lib/stages/results/read-record";
import { listShareLinks } from "@/lib/stages/results/share-links";

export default signedInPage(async (actor, params) => {
  const { digest } = parseOrRefuse(RecordAddress, params);
  const report = await readResult(actor, digest);
  const links = whyNotManageLinks(actor) ? null : await listShareLinks(actor, digest);
  const { record } = report;

  return (
    <>
      <PageHeader
        title={record.definition.title}
        above={
          <p>
            Sealed record · {KIND_NAMES[record.kind]} ·{" "}
            <Link className="link" prefetch={false} href={versionPage(record)}>
              {record.experiment}, version {record.version}
            </Link>
          </p>
        }
        actions={
          <>
            {record.kind === "shadow" && (
              <ButtonLink href={`${recordPage(digest)}/pairs`}>
                <Columns2 /> Read the pairs
              </ButtonLink>
            )}
            <Downloads report={report} />
            {links && <ShareDialog digest={digest} links={links} whyNot={report.whyNotShare?.message} />}
          </>
        }
      />
      <ReportView report={report} address={settings().DOCKET_PUBLIC_URL + recordPage(digest)}>
        {actor.roles.includes("owner") && record.look.final && <FollowUps {...report} />}
      </ReportView>
    </>
  );
});
