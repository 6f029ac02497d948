import type { ReactNode } from "react";
import { CodeBlock } from "./code";

type Part = { text: string; change: "same" | "added" | "removed" };

/** Removed text is struck through and added text underlined, so that neither relies on colour. */
export function MarkedText({ parts }: { parts: Part[] }): ReactNode {
  return (
    <CodeBlock>
      {parts.map(({ text, change }, index) => {
        if (change === "same") return text;
        const [Mark, tint] =
          change === "added"
            ? (["ins", "bg-good-soft text-good"] as const)
            : (["del", "bg-bad-soft text-bad"] as const);
        return (
          <Mark key={index} className={`rounded-sm ${tint}`}>
            {text}
          </Mark>
        );
      })}
    </CodeBlock>
  );
}
