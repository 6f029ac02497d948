import { signedInPage } from "@/app/signed-in";
import { ActionButton } from "@/components/action-button";
import { CatalogueButton } from "@/components/editor/catalogue-dialog";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { PageHeader } from "@/components/ui/page-header";
import { CLASS_NAMES } from "@/lib/contracts/catalogue";
import { describeMetric } from "@/lib/contracts/ab-sentences";
import { asSentence, nameOf } from "@/lib/contracts/wording";
import { listCatalogue } from "@/lib/stages/experiments/catalogue";

export default signedInPage(async (actor) => {
  const mayEdit = actor.roles.includes("owner");
  const items = (await listCatalogue(actor)).map(({ contract, origin }) => (
    <li key={contract.key} className="flex items-center gap-3 px-5 py-3">
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-2">
          <span className="font-medium">{nameOf(contract)}</span> <Code>{contract.key}</Code>
          {contract.class && <Badge>{CLASS_NAMES[contract.class]}</Badge>}
        </p>
        <p className="text-muted">
          {asSentence(describeMetric(contract))} Aggregated by {contract.unit ?? "the assigned unit"}; {contract.better}{" "}
          is better.
        </p>
      </div>
      {mayEdit && (
        <div className="-me-3 flex max-sm:flex-col">
          {origin !== "stock" && (
            <ActionButton
              look="quiet"
              label={origin === "own" ? "Remove" : "Reset"}
              method="DELETE"
              path={`metrics/${encodeURIComponent(contract.key)}`}
              consequence={`${nameOf(contract)} ${origin === "own" ? "leaves the catalogue" : "returns to its stock form"}. Versions keep their copies.`}
            />
          )}
          <CatalogueButton contract={contract} />
        </div>
      )}
    </li>
  ));

  return (
    <>
      <PageHeader title="Metrics" actions={mayEdit && <CatalogueButton />}>
        One definition of each metric for the whole team. A version freezes its own copy.
      </PageHeader>
      <Card flush>
        <ul aria-label="Metric catalogue" className="divide-y">
          {items}
        </ul>
      </Card>
    </>
  );
});
