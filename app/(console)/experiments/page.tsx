import Form from "next/form";
import { signedInPage } from "@/app/signed-in";
import { NewExperimentLink } from "@/components/experiments/new-experiment-link";
import { VersionList } from "@/components/experiments/version-list";
import { KIND_NAMES } from "@/components/status";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Input, Select } from "@/components/ui/field";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { ExperimentFilter } from "@/lib/contracts/requests";
import { STATE_NAMES } from "@/lib/contracts/version";
import { plural } from "@/lib/contracts/wording";
import { listExperiments } from "@/lib/stages/experiments/list-experiments";

export default signedInPage(async (actor, params) => {
  const filter = parseOrRefuse(ExperimentFilter, params);
  const { experiments, total, pages } = await listExperiments(actor, filter);
  const isFiltered = Object.keys(params).length > 0;

  return (
    <>
      <PageHeader title="Experiments" actions={<NewExperimentLink actor={actor} />}>
        {plural(total, isFiltered ? "match" : "experiment", isFiltered ? "matches" : "experiments")}
      </PageHeader>
      <Form
        key={JSON.stringify(params)}
        action="/experiments"
        prefetch={false}
        role="search"
        className="grid grid-cols-2 gap-2 md:grid-cols-[1fr_10rem_10rem_10rem_auto] [&>:first-child]:max-md:col-span-2"
      >
        <Input
          label="Search"
          hideLabel
          type="search"
          name="q"
          placeholder="Search titles and keys"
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
          label="State"
          hideLabel
          name="state"
          defaultValue={filter.state}
          options={{ "": "Not archived", ...STATE_NAMES }}
        />
        <Select
          label="Whose"
          hideLabel
          name="mine"
          defaultValue={params.mine}
          options={{ "": "Anyone’s", true: "Mine" }}
        />
        <Button type="submit">Filter</Button>
      </Form>
      {experiments.length > 0 ? (
        <Card flush>
          <VersionList lines={experiments} />
        </Card>
      ) : (
        <Empty title={isFiltered ? "Nothing matches" : "No experiments yet"}>
          {isFiltered ? "Try fewer words or filters." : "An owner starts one from a template."}
        </Empty>
      )}
      <Pager page={filter.page} pages={pages} query={params} />
    </>
  );
});
