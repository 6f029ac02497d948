"use client";

import { type ReactNode, useState } from "react";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Textarea } from "../ui/field";
import { Form } from "../ui/form";
import { ErrorNotice } from "../ui/notice";

export function CommentForm({ path }: { path: string }): ReactNode {
  const [comment, setComment] = useState("");
  const posting = useChange(() => callApi(path, { comment }).then(() => setComment("")));
  return (
    <Form onSubmit={() => posting.mutate()} className="space-y-2">
      <Textarea
        label="Comment"
        hideLabel
        rows={2}
        placeholder="Add a comment"
        required
        value={comment}
        onChange={(event) => setComment(event.target.value)}
      />
      {comment && (
        <Button type="submit" busy={posting.isPending}>
          Post comment
        </Button>
      )}
      <ErrorNotice error={posting.error} />
    </Form>
  );
}
