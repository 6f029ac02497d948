import { signedInPage } from "@/app/signed-in";
import { CurrencyBadge, formatShare, judgePage } from "@/components/judges/figures";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { LinkRow } from "@/components/ui/link-row";
import { PageHeader } from "@/components/ui/page-header";
import { plural, shortDigest } from "@/lib/contracts/wording";
import { listJudges } from "@/lib/stages/calibration/read-judges";

export default signedInPage(async (actor) => {
  const judges = await listJudges(actor);
  return (
    <>
      <PageHeader title="Judges">
        A judge is a model, a prompt, a rubric and settings. Change any of them, and it is another judge.
      </PageHeader>
      {judges.length > 0 ? (
        <Card flush>
          <ul className="divide-y">
            {judges.map(({ digest, judge, latest: { report, experiment }, current }) => (
              <LinkRow
                key={digest}
                href={judgePage(digest)}
                title={judge.key}
                detail={`${judge.source === "imported" ? "Imported" : judge.model} · ${shortDigest(digest)} · agreed with ${formatShare(report.agreement)} of ${plural(report.labels, "label")} in ${experiment}`}
              >
                <CurrencyBadge current={current} />
              </LinkRow>
            ))}
          </ul>
        </Card>
      ) : (
        <Empty title="No judge has been calibrated">
          Name one in a shadow. It appears here once that shadow’s record is sealed.
        </Empty>
      )}
    </>
  );
});
