import { versionEndpoint } from "@/app/api/endpoint";
import type { Actor } from "@/lib/contracts/people";
import { notFound, Refusal } from "@/lib/contracts/refusal";
import { Approval, Comment } from "@/lib/contracts/requests";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { readJson } from "@/lib/platform/http";
import { approveVersion } from "@/lib/stages/experiments/approve-version";
import { commentOnVersion } from "@/lib/stages/experiments/comment-on-version";
import { requestChanges, withdrawVersion } from "@/lib/stages/experiments/return-to-draft";
import { revealConfigurations } from "@/lib/stages/experiments/reveal-configurations";
import { submitVersion } from "@/lib/stages/experiments/submit-version";
import { summariseVersion } from "@/lib/stages/experiments/summarise-version";
import { archiveVersion } from "@/lib/stages/lifecycle/archive-version";
import { launchVersion } from "@/lib/stages/lifecycle/launch-version";
import { killVersion, stopVersion } from "@/lib/stages/lifecycle/stop-version";
import { closeReview } from "@/lib/stages/review/close-review";
import { skipWait } from "@/lib/stages/lifecycle/skip-wait";
import { unblind } from "@/lib/stages/lifecycle/unblind";

async function perform(action: string | undefined, actor: Actor, ref: VersionRef, request: Request): Promise<Version> {
  switch (action) {
    case "submit":
      return submitVersion(actor, ref);
    case "withdraw":
      return withdrawVersion(actor, ref);
    case "approve":
      return approveVersion(actor, ref, await readJson(request, Approval));
    case "request-changes":
      return requestChanges(actor, ref, (await readJson(request, Comment)).comment);
    case "comment":
      return commentOnVersion(actor, ref, (await readJson(request, Comment)).comment);
    case "reveal":
      return revealConfigurations(actor, ref);
    case "launch":
      return launchVersion(actor, ref);
    case "stop":
      return stopVersion(actor, ref);
    case "kill":
      return killVersion(actor, ref);
    case "close-review":
      return closeReview(actor, ref);
    case "skip-wait":
      return skipWait(actor, ref);
    case "unblind":
      return unblind(actor, ref);
    case "archive":
      return archiveVersion(actor, ref);
    default:
      throw new Refusal(notFound("no-such-action", "A version has no such action."));
  }
}

export const POST = versionEndpoint(async (actor, ref, { request, params }) =>
  summariseVersion(await perform(params.action, actor, ref, request)),
);
