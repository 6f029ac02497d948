import { Check, CircleHelp, Hourglass, Minus, Search, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Action } from "@/lib/contracts/record-parts";
import { STATE_NAMES, type VersionState } from "@/lib/contracts/version";
import { ACTION_NAMES } from "@/lib/contracts/wording";
import { Badge } from "./ui/badge";
import type { Tone } from "./ui/tone";

export const KIND_NAMES = { ab: "A/B test", shadow: "Shadow" };

const STATE_TONES: Partial<Record<VersionState, Tone>> = {
  in_review: "warn",
  approved: "accent",
  running: "accent",
  stopped: "accent",
};

export function StateBadge({ state }: { state: VersionState }): ReactNode {
  return <Badge tone={STATE_TONES[state]}>{STATE_NAMES[state]}</Badge>;
}

export const ACTION_LOOKS = {
  ship: { tone: "good", Icon: Check },
  reject: { tone: "bad", Icon: X },
  gather_more: { tone: "accent", Icon: Hourglass },
  investigate: { tone: "warn", Icon: Search },
} as const;

export function ActionBadge({
  action,
  prefix = "",
  override,
}: {
  action: Action;
  prefix?: string;
  override?: boolean;
}): ReactNode {
  const { tone, Icon } = ACTION_LOOKS[action];
  return (
    <Badge tone={override ? "warn" : tone}>
      <Icon />
      {prefix ? `${prefix} ${ACTION_NAMES[action].toLowerCase()}` : ACTION_NAMES[action]}
      {override && " (override)"}
    </Badge>
  );
}

const STATUS_LOOKS = {
  pass: { tone: "good", Icon: Check, name: "Pass" },
  fail: { tone: "bad", Icon: X, name: "Fail" },
  warn: { tone: "warn", Icon: TriangleAlert, name: "Warning" },
  inconclusive: { tone: "accent", Icon: CircleHelp, name: "Unsettled" },
  not_checked: { tone: "neutral", Icon: Minus, name: "Not checked" },
} as const;

export type Status = keyof typeof STATUS_LOOKS;

/** An icon and a word, so that colour is never the only sign. */
export function StatusBadge({ status }: { status: Status }): ReactNode {
  const { tone, Icon, name } = STATUS_LOOKS[status];
  return (
    <Badge tone={tone}>
      <Icon />
      {name}
    </Badge>
  );
}
