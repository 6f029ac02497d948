import { Download } from "lucide-react";
import Form from "next/form";
import { signedInPage } from "@/app/signed-in";
import { Button, buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { Empty } from "@/components/ui/empty";
import { Input, Select } from "@/components/ui/field";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { browseAudit } from "@/lib/accounts/audit-log";
import { AUDIT_PHRASES, type AuditEntry, AuditFilter, type AuditType } from "@/lib/contracts/audit";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { formatTime, plural } from "@/lib/contracts/wording";

function subjectOf({ detail }: AuditEntry): string {
  const { experiment, version, email, metric, name } = detail as Record<string, string | undefined>;
  return experiment ? `${experiment}, version ${version}` : (email ?? metric ?? name ?? "");
}

export default signedInPage(async (actor, params) => {
  const filter = parseOrRefuse(AuditFilter, params);
  const { entries, total, pages } = await browseAudit(actor, filter);
  const download = (
    <a className={buttonClass()} href="/api/v1/audit" download="audit.jsonl">
      <Download /> Export all
    </a>
  );

  return (
    <>
      <PageHeader title="Audit log" actions={download}>
        {plural(total, "entry", "entries")}, each chained to the one before. Check an export with docket verify.
      </PageHeader>
      <Form
        key={JSON.stringify(params)}
        action="/audit"
        prefetch={false}
        role="search"
        className="grid grid-cols-2 gap-2 md:grid-cols-[1fr_1fr_1fr_auto]"
      >
        <Input label="Person" hideLabel name="person" placeholder="A person’s email" defaultValue={filter.person} />
        <Input
          label="Experiment"
          hideLabel
          name="experiment"
          placeholder="An experiment’s key"
          defaultValue={filter.experiment}
        />
        <Select
          label="Change"
          hideLabel
          name="type"
          defaultValue={filter.type}
          options={{ "": "Any change", ...AUDIT_PHRASES }}
        />
        <Button type="submit">Filter</Button>
      </Form>
      {entries.length === 0 ? (
        <Empty title="Nothing matches">Try fewer filters.</Empty>
      ) : (
        <Card flush>
          <ol aria-label="Entries" className="divide-y">
            {entries.map((entry) => (
              <li key={entry.number}>
                <details className="px-5 py-2.5">
                  <summary className="grid gap-x-4 md:grid-cols-[11rem_minmax(0,1fr)_auto]">
                    <span className="text-muted tabular-nums">{formatTime(entry.time)}</span>
                    <span className="wrap-anywhere">
                      <span className="font-medium">{entry.actor ?? "Docket"}</span>{" "}
                      {AUDIT_PHRASES[entry.type as AuditType]}
                    </span>
                    <span className="text-muted wrap-anywhere">{subjectOf(entry)}</span>
                  </summary>
                  <div className="mt-2">
                    <CodeBlock>{JSON.stringify(entry, null, 2)}</CodeBlock>
                  </div>
                </details>
              </li>
            ))}
          </ol>
        </Card>
      )}
      <Pager page={filter.page} pages={pages} query={params} />
    </>
  );
});
