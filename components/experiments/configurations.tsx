import type { ReactNode } from "react";
import { armsOf, type Definition } from "@/lib/contracts/definition";
import { CodeBlock } from "../ui/code";

export function Configurations({ definition }: { definition: Definition }): ReactNode {
  const sides = armsOf(definition);
  if (sides.every(({ config }) => Object.keys(config).length === 0)) return null;

  return (
    <div className="grid gap-3 sm:grid-cols-2">
      {sides.map(({ key, config }) => (
        <div key={key} className="min-w-0 space-y-1">
          <h3 className="text-muted text-xs font-medium">Configuration of {key}</h3>
          <CodeBlock>
            {Object.entries(config)
              .map(([name, value]) => `${name}: ${typeof value === "string" ? value.trimEnd() : JSON.stringify(value)}`)
              .join("\n") || "None"}
          </CodeBlock>
        </div>
      ))}
    </div>
  );
}
