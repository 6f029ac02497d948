"use client";

import { type ReactNode, useId, useState } from "react";
import { callApi, useChange } from "./api";
import { Button, type Look } from "./ui/button";
import { Dialog } from "./ui/dialog";
import { Textarea } from "./ui/field";
import { Form, useIsInteractive } from "./ui/form";
import { ErrorNotice } from "./ui/notice";

type Props = {
  label: string;
  path: string;
  method?: string;
  look?: Look;
  /** Disables the button, and is shown beneath it. */
  whyNot?: string;
  /** What cannot be undone. With this, the button asks first. */
  consequence?: string;
  commentLabel?: string;
};

export function ActionButton({
  label,
  path,
  method = "POST",
  look,
  whyNot,
  consequence,
  commentLabel,
}: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const change = useChange((body: object) => callApi(path, body, method).then(() => setAsking(false)));
  const isInteractive = useIsInteractive();
  const reasonId = useId();

  return (
    <div className="flex flex-col gap-1.5">
      <Button
        look={look}
        busy={change.isPending}
        disabled={Boolean(whyNot) || !isInteractive}
        aria-describedby={whyNot && reasonId}
        onClick={() => (consequence ? setAsking(true) : change.mutate({}))}
      >
        {label}
      </Button>
      {whyNot && (
        <p id={reasonId} className="text-muted text-xs">
          {whyNot}
        </p>
      )}
      {!isAsking && <ErrorNotice error={change.error} />}
      <Dialog title={label} description={consequence ?? ""} open={isAsking} onClose={() => setAsking(false)}>
        <Form onSubmit={(fields) => change.mutate(fields)}>
          {commentLabel && <Textarea label={commentLabel} name="comment" required />}
          <ErrorNotice error={change.error} />
          <div className="flex justify-end gap-2">
            <Button onClick={() => setAsking(false)}>Cancel</Button>
            <Button type="submit" look={look === "danger" ? "danger" : "primary"} busy={change.isPending}>
              {label}
            </Button>
          </div>
        </Form>
      </Dialog>
    </div>
  );
}
