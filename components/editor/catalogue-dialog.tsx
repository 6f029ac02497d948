"use client";

import { type ReactNode, useState } from "react";
import { parse, stringify } from "yaml";
import type { MetricContract } from "@/lib/contracts/metric";
import { ApiError, callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Form } from "../ui/form";
import { ErrorNotice } from "../ui/notice";
import { DraftContext, fieldsOf } from "./draft-fields";
import { ContractFields } from "./metric-fields";

/** Without a contract, it adds a metric. */
export function CatalogueButton({ contract }: { contract?: MetricContract }): ReactNode {
  const [source, setSource] = useState<string | null>(null);
  const saving = useChange(() =>
    callApi(
      contract ? `metrics/${encodeURIComponent(contract.key)}` : "metrics",
      parse(source ?? "") as object,
      contract ? "PUT" : "POST",
    ).then(() => setSource(null)),
  );
  const errors = (saving.error instanceof ApiError && saving.error.problem.errors) || [];
  const open = (): void => {
    saving.reset();
    setSource(stringify(contract ?? { type: "proportion", better: "higher", window: "3d" }));
  };

  return (
    <>
      <Button look={contract ? "quiet" : "primary"} aria-label={contract && `Edit ${contract.key}`} onClick={open}>
        {contract ? "Edit" : "Add a metric"}
      </Button>
      <Dialog
        wide
        title={contract ? "Edit the metric" : "Add a metric"}
        description="Versions keep the copy that they made. Only drafts saved from now on take this."
        open={source !== null}
        onClose={() => setSource(null)}
      >
        {source !== null && (
          <Form onSubmit={() => saving.mutate()}>
            <DraftContext value={fieldsOf(source, setSource, errors, [])}>
              <ContractFields path={[]} isKeyFixed={contract !== undefined} />
            </DraftContext>
            {errors.length === 0 && <ErrorNotice error={saving.error} />}
            <Button type="submit" look="primary" busy={saving.isPending}>
              Save the metric
            </Button>
          </Form>
        )}
      </Dialog>
    </>
  );
}
