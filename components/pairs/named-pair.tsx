import type { ReactNode } from "react";
import { Side } from "@/lib/contracts/imports";
import type { PairTexts } from "@/lib/contracts/pairs";
import { AnswerBody, Conversation } from "./conversation";

/** A pair with its sides named. `notes` go beneath each side's answer. */
export function NamedPair({ texts, notes }: { texts: PairTexts; notes?: (side: Side) => ReactNode }): ReactNode {
  return (
    <>
      <Conversation {...texts} raw={false} />
      <div className="grid gap-4 md:grid-cols-2">
        {Side.options.map((side) => (
          <div key={side} className="min-w-0 space-y-3 rounded-lg border p-4">
            <h3 className="font-semibold capitalize">{side}</h3>
            {texts[side].status === "ok" ? (
              <AnswerBody answer={texts[side]} raw={false} />
            ) : (
              <p className="text-muted italic">No answer: {texts[side].status.replace("_", " ")}</p>
            )}
            {notes?.(side)}
          </div>
        ))}
      </div>
    </>
  );
}
