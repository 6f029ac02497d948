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
      {children !== href && !href?.startsWith("#") && <span className="text-muted"> ({href})</span>}
    </>
  ),
  img: ({ alt, src }) => (
    <span className="text-muted">{`[image: ${alt ?? ""} (${typeof src === "string" ? src : ""})]`}</span>
  ),
  // Each block takes its direction from its own script. Code is always left to right.
  ul: ({ children }) => <ul dir="auto">{children}</ul>,
  ol: ({ children, start }) => (
    <ol dir="auto" start={start}>
      {children}
    </ol>
  ),
  code: ({ children }) => <code dir="ltr">{children}</code>,
  pre: ({ children }) => <pre dir="ltr">{children}</pre>,
  table: ({ children }) => (
    <div dir="auto" tabIndex={0} className="overflow-x-auto">
      <table className="wrap-normal">{children}</table>
    </div>
  ),
  // An answer's headings are not the page's.
  ...Object.fromEntries(
    ["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [
      tag,
      ({ children }: { children: ReactNode }) => <p className="font-semibold">{children}</p>,
    ]),
  ),
};

const MOST_MARKDOWN = 50_000;
const MOST_DELIMITERS = 600;
const DEEP_NESTING = /^(?: {0,4}(?:[-*+] |\d{1,9}[.)] |>)){16}|^[ \t>]{120}/m;

/** A model stuck in a loop writes Markdown that would stall the parser, or overflow its stack. */
function isTooIntricate(text: string): boolean {
  return (
    text.length > MOST_MARKDOWN ||
    DEEP_NESTING.test(text) ||
    (text.match(/\*+|~+|\[|\b_+|_+\b/g)?.length ?? 0) > MOST_DELIMITERS ||
    /[*_~]{200}/.test(text)
  );
}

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
  if (typeof value !== "string" || raw || isTooIntricate(value)) return <RawText>{textOf(value)}</RawText>;
  return (
    <div dir="auto" className="prose min-w-0">
      <Markdown remarkPlugins={[remarkGfm]} components={INERT}>
        {value}
      </Markdown>
    </div>
  );
});
