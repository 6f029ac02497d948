import { signedInPage } from "@/app/signed-in";
import { ActionButton } from "@/components/action-button";
import { CatalogueButton } from "@/components/editor/catalogue-dialog";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { PageHeader } from "@/components/ui/page-header";
import { Table } from "@/components/ui/table";
import { CLASS_NAMES } from "@/lib/contracts/catalogue";
import { describeMetric } from "@/lib/contracts/plan-sentences";
import { asSentence, nameOf } from "@/lib/contracts/wording";
import { listCatalogue } from "@/lib/stages/experiments/catalogue";

export default signedInPage(async (actor) => {
  const mayEdit = actor.roles.includes("owner");
  const rows = (await listCatalogue(actor)).map(({ contract, origin }) => [
    <div key="name" className="whitespace-nowrap">
      <div className="font-medium">{nameOf(contract)}</div>
      <Code>{contract.key}</Code>
    </div>,
    contract.class && <Badge key="class">{CLASS_NAMES[contract.class]}</Badge>,
    <p key="measure" className="min-w-64">
      {asSentence(describeMetric(contract))} Aggregated by {contract.unit ?? "the assigned unit"}.
    </p>,
    contract.better,
    mayEdit && (
      <div key="actions" className="flex justify-end">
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
    ),
  ]);

  return (
    <>
      <PageHeader title="Metrics" actions={mayEdit && <CatalogueButton />}>
        One definition of each metric for the whole team. A version freezes its own copy.
      </PageHeader>
      <Card flush>
        <Table
          caption="Metric catalogue"
          columns={["Metric", "Class", "Measures", "Better", ""]}
          figures={1}
          rows={rows}
        />
      </Card>
    </>
  );
});
