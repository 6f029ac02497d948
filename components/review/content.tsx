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

export const Content = memo(function Content({ value, raw }: { value: Json; raw: boolean }): ReactNode {
  if (typeof value === "string" && !value.trim()) return <p className="text-muted italic">Empty</p>;
  if (typeof value !== "string") return <CodeBlock>{JSON.stringify(value, null, 2)}</CodeBlock>;
  if (raw || value.length > MOST_MARKDOWN) return <CodeBlock>{value.trimEnd()}</CodeBlock>;
  return (
    <div dir="auto" className="prose">
      <Markdown remarkPlugins={[remarkGfm]} components={INERT}>
        {value}
      </Markdown>
    </div>
  );
});
