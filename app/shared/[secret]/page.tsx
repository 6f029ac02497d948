import type { ReactNode } from "react";
import type { PageProps } from "@/app/signed-in";
import { recordPage } from "@/components/paths";
import { ReportView } from "@/components/results/report-view";
import { KIND_NAMES } from "@/components/status";
import { Empty } from "@/components/ui/empty";
import { PageHeader } from "@/components/ui/page-header";
import { Refusal } from "@/lib/contracts/refusal";
import { formatTime } from "@/lib/contracts/wording";
import { settings } from "@/lib/platform/settings";
import { readSharedReport } from "@/lib/stages/results/share-links";

export default async function SharedRecordPage({ params }: PageProps): Promise<ReactNode> {
  const { secret = "" } = await params;
  const report = await readSharedReport(secret).catch((error: unknown) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  if (report instanceof Refusal) {
    return (
      <Empty heading="h1" title="This link does not open a record">
        {report.message}
      </Empty>
    );
  }

  const { record, expiresAt } = report;
  return (
    <>
      <PageHeader
        title={record.definition.title}
        above={`Sealed record · ${KIND_NAMES[record.kind]} · ${record.experiment}, version ${record.version}`}
      >
        Shared until {formatTime(expiresAt)}, without its configurations.
      </PageHeader>
      <ReportView report={report} address={settings().DOCKET_PUBLIC_URL + recordPage(record.seal.digest)} />
    </>
  );
}
