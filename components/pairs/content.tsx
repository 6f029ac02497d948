import { memo, type ReactNode } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import type { Json } from "@/lib/contracts/review";
import { CodeBlock } from "../ui/code";

// Nothing in a pair may load or lead anywhere, so links and images are shown as the text they are.
const INERT: Components = {
  a: ({ href, children }) => (
    <>
      <span className="underline">{children}</span>
      {children !== href && <span className="text-muted"> ({href})</span>}
    </>
  ),
  img: ({ alt, src }) => (
    <span className="text-muted">{`[image: ${alt ?? ""} (${typeof src === "string" ? src : ""})]`}</span>
  ),
  // An answer's headings are not the page's.
  ...Object.fromEntries(
    ["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [
      tag,
      ({ children }: { children: ReactNode }) => <p className="font-semibold">{children}</p>,
    ]),
  ),
};

/** Past this length, parsing Markdown would stall the keyboard. */
const MOST_MARKDOWN = 50_000;

export function textOf(value: Json): string {
  return typeof value === "string" ? value.trimEnd() : JSON.stringify(value, null, 2);
}

/** Each line takes its direction from its own script. */
export function RawText({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="*:[unicode-bidi:plaintext]">
      <CodeBlock>{children}</CodeBlock>
    </div>
  );
}

export const Content = memo(function Content({ value, raw }: { value: Json; raw: boolean }): ReactNode {
  if (typeof value === "string" && !value.trim()) return <p className="text-muted italic">Empty</p>;
  if (typeof value !== "string" || raw || value.length > MOST_MARKDOWN) return <RawText>{textOf(value)}</RawText>;
  return (
    <div dir="auto" className="prose">
      <Markdown remarkPlugins={[remarkGfm]} components={INERT}>
        {value}
      </Markdown>
    </div>
  );
});
