import type { ReactNode } from "react";
import type { Result } from "@/lib/contracts/record";
import { ButtonLink } from "../ui/button";
import { Card } from "../ui/card";

export function FollowUps({ record, decisions }: Result): ReactNode {
  const { digest } = record.seal;
  const action = decisions.find(({ final }) => final)?.action ?? record.recommendation.action;
  const leads = action === "investigate" ? [] : record.segments.filter(({ exploratory }) => exploratory);
  if (action !== "gather_more" && leads.length === 0) return null;

  return (
    <div className="print:hidden">
      <Card title="Follow up" hint="Each opens a new draft, filled in from this record.">
        <div className="flex flex-wrap gap-2">
          {action === "gather_more" && (
            <ButtonLink look="primary" href={{ pathname: "/new", query: { record: digest } }}>
              Draft a larger version
            </ButtonLink>
          )}
          {leads.map(({ attribute, value }) => (
            <ButtonLink
              key={`${attribute} ${value}`}
              href={{ pathname: "/new", query: { record: digest, attribute, value } }}
            >
              Test {attribute} = {value} alone
            </ButtonLink>
          ))}
        </div>
      </Card>
    </div>
  );
}
