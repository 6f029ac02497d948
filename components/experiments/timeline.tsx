import type { ReactNode } from "react";
import type { VersionView } from "@/lib/contracts/version";
import { formatTime } from "@/lib/contracts/wording";
import { versionApi } from "../paths";
import { Card } from "../ui/card";
import { CommentForm } from "./comment-form";

export function Timeline({ view }: { view: VersionView }): ReactNode {
  // Autosave makes many edits in a row. The last of a run stands for it.
  const entries = view.timeline.filter(
    ({ type, by }, index, all) =>
      type !== "version.edited" || all[index + 1]?.type !== type || all[index + 1]?.by !== by,
  );
  return (
    <Card title="Timeline">
      <ol className="ms-1 space-y-3 border-s">
        {entries.map(({ number, at, by, did, comment }) => (
          <li
            key={number}
            className="before:bg-edge relative ps-4 before:absolute before:-start-1 before:top-2 before:size-[7px] before:rounded-full"
          >
            <p className="wrap-anywhere">
              <span className="font-medium">{by}</span> {did}
            </p>
            <time dateTime={at} className="text-muted block text-xs">
              {formatTime(at)}
            </time>
            {comment && (
              <p className="bg-sunken mt-1.5 rounded-lg px-3 py-2 whitespace-pre-wrap wrap-anywhere">{comment}</p>
            )}
          </li>
        ))}
      </ol>
      <CommentForm path={versionApi(view, "comment")} />
    </Card>
  );
}
