"use client";

import { type ReactNode, useState } from "react";
import type { FailureList, Triage } from "@/lib/contracts/triage";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Textarea } from "../ui/field";
import { Form, useIsInteractive } from "../ui/form";
import { ErrorNotice } from "../ui/notice";

const RULINGS = {
  confirmed: { verb: "Confirm", consequence: "This version can then never ship, not even by override." },
  dismissed: { verb: "Dismiss", consequence: "It will no longer stand in the way of shipping. The record counts it." },
};

type Props = { path: string; subject: Pick<Triage, "ids" | "check">; suffix?: string; whyNot: FailureList["whyNot"] };

export function RulingButtons({ path, subject, suffix = "", whyNot }: Props): ReactNode {
  const [ruling, setRuling] = useState<Triage["ruling"]>();
  const change = useChange((fields: object) =>
    callApi(path, { ...fields, ...subject, ruling }).then(() => setRuling(undefined)),
  );
  const isInteractive = useIsInteractive();
  const { verb, consequence } = RULINGS[ruling ?? "confirmed"];
  return (
    <div className="flex gap-2">
      {(["dismissed", "confirmed"] as const).map((each) => (
        <Button
          key={each}
          look={each === "confirmed" ? "danger" : "plain"}
          disabled={Boolean(whyNot[each]) || !isInteractive}
          onClick={() => setRuling(each)}
        >
          {RULINGS[each].verb + suffix}
        </Button>
      ))}
      <Dialog
        title={verb + suffix}
        description={`${consequence} A ruling is final.`}
        open={Boolean(ruling)}
        onClose={() => setRuling(undefined)}
      >
        <Form onSubmit={(fields) => change.mutate(fields)}>
          <Textarea label="Reason" name="reason" required />
          <ErrorNotice error={change.error} />
          <Button type="submit" look="primary" busy={change.isPending}>
            {verb + suffix}
          </Button>
        </Form>
      </Dialog>
    </div>
  );
}
