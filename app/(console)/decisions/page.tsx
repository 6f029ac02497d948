import Form from "next/form";
import { signedInPage } from "@/app/signed-in";
import { DecisionList } from "@/components/results/decision-list";
import { KIND_NAMES } from "@/components/status";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Input, Select } from "@/components/ui/field";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { DecisionFilter } from "@/lib/contracts/results";
import { ACTION_NAMES, plural } from "@/lib/contracts/wording";
import { listDecisions } from "@/lib/stages/results/list-decisions";

const { investigate, ...DECISIONS } = ACTION_NAMES;

export default signedInPage(async (actor, params) => {
  const filter = parseOrRefuse(DecisionFilter, params);
  const { decisions, total, pages } = await listDecisions(actor, filter);
  const isFiltered = Object.keys(params).length > 0;

  return (
    <>
      <PageHeader title="Decisions">{plural(total, "decision")}, newest first</PageHeader>
      <Form
        key={JSON.stringify(params)}
        action="/decisions"
        prefetch={false}
        role="search"
        className="grid grid-cols-2 gap-2 md:grid-cols-[1fr_10rem_10rem_auto] print:hidden [&>:first-child]:max-md:col-span-2"
      >
        <Input
          label="Search"
          hideLabel
          type="search"
          name="q"
          placeholder="Search titles, keys and reasons"
          defaultValue={filter.q}
        />
        <Select
          label="Kind"
          hideLabel
          name="kind"
          defaultValue={filter.kind}
          options={{ "": "Any kind", ...KIND_NAMES }}
        />
        <Select
          label="Decision"
          hideLabel
          name="action"
          defaultValue={filter.action}
          options={{ "": "Any decision", ...DECISIONS, override: "Overrides" }}
        />
        <Button type="submit">Filter</Button>
      </Form>
      {decisions.length > 0 ? (
        <Card flush>
          <DecisionList decisions={decisions} />
        </Card>
      ) : (
        <Empty title={isFiltered ? "Nothing matches" : "No decisions yet"}>
          {isFiltered ? "Try fewer words or filters." : "An approver records one on the page of a final record."}
        </Empty>
      )}
      <Pager page={filter.page} pages={pages} query={params} />
    </>
  );
});
