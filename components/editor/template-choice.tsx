import type { ReactNode } from "react";
import { TEMPLATES } from "@/lib/contracts/templates";
import { ButtonLink } from "../ui/button";
import { Card } from "../ui/card";
import { Facts } from "../ui/facts";

export function TemplateChoice(): ReactNode {
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        {Object.entries(TEMPLATES).map(([template, { name, purpose }]) => (
          <Card key={template} title={name} hint={purpose}>
            <div className="flex flex-wrap gap-2">
              <ButtonLink href={{ query: { template, kind: "shadow" } }}>Draft a shadow</ButtonLink>
              <ButtonLink href={{ query: { template, kind: "ab" } }}>Draft an A/B test</ButtonLink>
            </div>
          </Card>
        ))}
      </div>
      <Card title="Which kind?">
        <Facts
          facts={{
            Shadow:
              "Would people prefer the candidate’s answers to the same requests? Users never see it, so start here.",
            "A/B test": "By how much does it move the outcome that you care about? A random share of users get it.",
          }}
        />
      </Card>
    </>
  );
}
