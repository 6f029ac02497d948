"use client";

import { Share2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ShareLinkLine } from "@/lib/contracts/results";
import { formatTime } from "@/lib/contracts/wording";
import { ActionButton } from "../action-button";
import { callApi, useChange } from "../api";
import { recordApi } from "../paths";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Input, Select } from "../ui/field";
import { Form, useIsInteractive } from "../ui/form";
import { ErrorNotice, Notice } from "../ui/notice";
import { Secret } from "../ui/secret";

const LIFETIMES = { 1: "1 day", 7: "7 days", 30: "30 days", 90: "90 days" };

function NewLinkForm({ path, links }: { path: string; links: ShareLinkLine[] }): ReactNode {
  const creation = useChange(({ name, days }: Record<string, string>) =>
    callApi<{ id: string; url: string }>(path, { name, days: Number(days) }),
  );
  const created = creation.data;
  return (
    <Form onSubmit={(fields) => creation.mutate(fields)}>
      <div className="grid items-end gap-3 sm:grid-cols-[1fr_8rem_auto]">
        <Input label="Who is it for?" name="name" required maxLength={100} autoComplete="off" />
        <Select label="Expires after" name="days" defaultValue={7} options={LIFETIMES} />
        <Button type="submit" look="primary" busy={creation.isPending}>
          Create the link
        </Button>
      </div>
      <ErrorNotice error={creation.error} />
      {created && links.some(({ id }) => id === created.id) && (
        <Secret key={created.id} label="Share link" hint="Copy it now. It is not shown again." value={created.url} />
      )}
    </Form>
  );
}

export function ShareDialog({
  digest,
  links,
  whyNot,
}: {
  digest: string;
  links: ShareLinkLine[];
  whyNot?: string;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const path = recordApi(digest, "share-links");
  return (
    <>
      <Button disabled={!useIsInteractive()} onClick={() => setOpen(true)}>
        <Share2 /> Share
      </Button>
      <Dialog
        wide
        title="Share this record"
        description="Anyone with the link can read the results, the plan and who took part, without signing in. They see no configurations and no pairs."
        open={isOpen}
        onClose={() => setOpen(false)}
      >
        {whyNot ? <Notice tone="warn">{whyNot}</Notice> : <NewLinkForm path={path} links={links} />}
        <ul aria-label="Links" className="mt-4 empty:hidden">
          {links.map(({ id, name, by, expiresAt }) => (
            <li key={id} className="flex items-center justify-between gap-3 border-t py-2">
              <p className="min-w-0 wrap-anywhere">
                <span className="font-medium">{name}</span>
                <span className="text-muted block text-xs">
                  Made by {by}. Expires {formatTime(expiresAt)}.
                </span>
              </p>
              <ActionButton label="Revoke" look="danger" method="DELETE" path={`${path}/${id}`} />
            </li>
          ))}
        </ul>
      </Dialog>
    </>
  );
}
