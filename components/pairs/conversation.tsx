import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { Answer, Evidence, Json } from "@/lib/contracts/review";
import { plural } from "@/lib/contracts/wording";
import { Content, textOf } from "./content";

type Message = { role: string; content?: Json } & Record<string, Json>;

function isListOf<Item>(value: Json, field: string): value is Item[] & Json[] {
  return (
    Array.isArray(value) && value.every((item) => typeof (item as Record<string, Json> | null)?.[field] === "string")
  );
}

type Turn = { role: string; content: Json };

function turnsOf({ role, content, ...rest }: Message): Turn[] {
  const isInParts = content && isListOf<{ text: string }>(content, "text");
  const text = isInParts ? (content as { text: string }[]).map(({ text }) => text).join("\n\n") : content;
  const calls = rest.tool_calls ?? rest.toolCalls;
  return [{ role, content: text || rest }, ...(text && calls ? [{ role: "tool calls", content: calls }] : [])];
}

/** A request is text, a list of messages, or a set of fields that may hold either. */
function messagesOf(input: Json, name = "request"): Turn[] {
  if (isListOf<Message>(input, "role")) return (input as Message[]).flatMap(turnsOf);
  const isFields = name === "request" && typeof input === "object" && input !== null && !Array.isArray(input);
  return isFields
    ? Object.entries(input).flatMap(([field, value]) => messagesOf(value, field))
    : [{ role: name, content: input }];
}

export function Conversation({ input, evidence, raw }: { input: Json; evidence: Evidence[]; raw: boolean }): ReactNode {
  return (
    <div className="space-y-3">
      {messagesOf(input).map(({ role, content }, index) => (
        <div key={index} className="grid gap-x-4 sm:grid-cols-[5rem_minmax(0,1fr)]">
          <span className="text-muted truncate capitalize">{role}</span>
          <Content value={content} raw={raw} />
        </div>
      ))}
      {evidence.length > 0 && (
        <details open={evidence.length <= 3} className="border-t pt-3">
          <summary className="text-muted w-fit">Evidence: {plural(evidence.length, "passage")}</summary>
          {evidence.map(({ title, text }, index) => (
            <div key={index} className="mt-2 border-s-2 ps-3">
              <p dir="auto" className="font-medium wrap-anywhere">
                <span className="text-muted font-normal">[{index + 1}]</span> {title}
              </p>
              <Content value={text} raw={raw} />
            </div>
          ))}
        </details>
      )}
    </div>
  );
}

/** Tool calls and output as one text, for comparing. */
export function answerText({ output, toolCalls }: Answer): string {
  return [...toolCalls.map((call) => `${call.name}(${textOf(call.arguments)})`), textOf(output)].join("\n\n");
}

export function AnswerBody({ answer: { output, toolCalls }, raw }: { answer: Answer; raw: boolean }): ReactNode {
  return (
    <div className="space-y-3 text-[15px]">
      {toolCalls.map((call, index) => (
        <div key={index} className="space-y-1">
          <p className="text-muted flex items-center gap-1.5 text-xs wrap-anywhere">
            <Wrench className="size-3.5 shrink-0" /> Tool call: <span className="text-ink font-mono">{call.name}</span>
          </p>
          <Content value={call.arguments} raw />
        </div>
      ))}
      {(output !== "" || toolCalls.length === 0) && <Content value={output} raw={raw} />}
    </div>
  );
}
