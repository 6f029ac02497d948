import type { ReactNode } from "react";
import type { Answer, Json, ReviewItem } from "@/lib/contracts/review";
import { plural } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { CodeBlock } from "../ui/code";
import { Content } from "./content";

type Message = { role: string; content: Json };

function messagesOf(input: Json): Message[] {
  const isChat =
    Array.isArray(input) && input.every((item) => typeof (item as Partial<Message> | null)?.role === "string");
  if (!isChat) return [{ role: "request", content: input }];
  return (input as Message[]).map(({ role, content, ...rest }) => ({ role, content: content ?? rest }));
}

function AnswerCard({ title, answer, raw }: { title: string; answer: Answer; raw: boolean }): ReactNode {
  return (
    <Card title={title}>
      {answer.toolCalls.map((call, index) => (
        <CodeBlock key={index}>{`Tool call: ${call.name}(${JSON.stringify(call.arguments, null, 2)})`}</CodeBlock>
      ))}
      <div className="text-[15px]">
        <Content value={answer.output} raw={raw} />
      </div>
    </Card>
  );
}

export function PairView({ item, raw }: { item: ReviewItem; raw: boolean }): ReactNode {
  return (
    <div className="space-y-4">
      <Card title="Conversation">
        {messagesOf(item.input).map(({ role, content }, index) => (
          <div key={index} className="grid gap-x-4 sm:grid-cols-[5rem_minmax(0,1fr)]">
            <span className="text-muted truncate capitalize">{role}</span>
            <Content value={content} raw={raw} />
          </div>
        ))}
        {item.evidence.length > 0 && (
          <details open className="border-t pt-3">
            <summary className="text-muted w-fit">Evidence: {plural(item.evidence.length, "passage")}</summary>
            {item.evidence.map(({ title, text }, index) => (
              <div key={index} className="mt-2 border-s-2 ps-3">
                <p className="font-medium wrap-anywhere">{title}</p>
                <Content value={text} raw={raw} />
              </div>
            ))}
          </details>
        )}
      </Card>
      <div className="grid gap-4 md:grid-cols-2">
        <AnswerCard title="Left answer" answer={item.left} raw={raw} />
        <AnswerCard title="Right answer" answer={item.right} raw={raw} />
      </div>
    </div>
  );
}
