import type { ReactNode } from "react";
import { usesReviewQueue } from "@/lib/contracts/definition";
import { IMPORT_KINDS, type ImportKind } from "@/lib/contracts/imports";
import type { VersionView } from "@/lib/contracts/version";
import { formatCount, formatTime } from "@/lib/contracts/wording";
import { ActionButton } from "../action-button";
import { versionApi } from "../paths";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Table } from "../ui/table";
import { ImportForm } from "./import-form";

const ROW_IS: Record<ImportKind, string> = {
  units: "A unit with its outcomes",
  exposures: "An exposure",
  outcomes: "An outcome event",
  pairs: "A pair of answers",
  judgments: "A judge’s verdict",
  labels: "A person’s verdict",
  feedback: "Feedback: what a pair’s user said later",
};

export function Imports({ view }: { view: VersionView }): ReactNode {
  const { definition, imports } = view;
  const canImport = !view.whyNot.import;
  if (!canImport && imports.length === 0) return null;
  const kinds = IMPORT_KINDS[definition.kind].filter((kind) => kind !== "labels" || !usesReviewQueue(definition));

  return (
    <Card title="Data" flush>
      {imports.length > 0 && (
        <Table
          caption="Imported files"
          columns={["File", "Holds", "Rows", ""]}
          figures={2}
          rows={imports.map(({ id, file, kind, rows, by, at, withdrawn }) => [
            <div key="file" className="min-w-40 wrap-anywhere">
              {file}
              <div className="text-muted text-xs">
                {by}, {formatTime(at)}
              </div>
            </div>,
            kind,
            formatCount(rows),
            withdrawn ? (
              <Badge key="state">Withdrawn</Badge>
            ) : (
              canImport && (
                <ActionButton
                  key={id}
                  label="Withdraw"
                  look="quiet"
                  method="DELETE"
                  path={versionApi(view, `imports/${id}`)}
                  consequence={`The rows of ${file} will not count. The record lists the file as withdrawn.`}
                />
              )
            ),
          ])}
        />
      )}
      {canImport && (
        <div className="p-5 not-first:border-t">
          <ImportForm
            path={versionApi(view, "imports")}
            kinds={Object.fromEntries(kinds.map((kind) => [kind, ROW_IS[kind]]))}
          />
        </div>
      )}
    </Card>
  );
}
