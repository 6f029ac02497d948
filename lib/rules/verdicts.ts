import type { JudgeVerdict, Side } from "@/lib/contracts/imports";
import type { HumanVerdict } from "@/lib/contracts/shadow-record";
import type { Choice, Position, Slot } from "@/lib/contracts/review";

export type SlotVerdict = Slot | "tie" | "abstain";

const MOST_REVIEWS = 3;

export function otherSlot(slot: Slot): Slot {
  return slot === "a" ? "b" : "a";
}

export function slotVerdict(choice: Choice, leftSlot: Slot): SlotVerdict {
  if (choice === "left") return leftSlot;
  return choice === "right" ? otherSlot(leftSlot) : choice;
}

export function sideVerdict(verdict: SlotVerdict, candidateSlot: Slot): HumanVerdict {
  if (verdict === "tie" || verdict === "abstain") return verdict;
  return verdict === candidateSlot ? "candidate" : "production";
}

export function decodeChoice(choice: Choice, leftSlot: Slot, candidateSlot: Slot): HumanVerdict {
  return sideVerdict(slotVerdict(choice, leftSlot), candidateSlot);
}

export function sideAt(position: Position, leftSlot: Slot, candidateSlot: Slot): Side {
  return decodeChoice(position, leftSlot, candidateSlot) as Side;
}

/** A disagreement or an abstention goes to a further reviewer. */
function needsAnotherReview(verdicts: string[], reviewTwice: boolean): boolean {
  if (verdicts.length >= MOST_REVIEWS) return false;
  if (verdicts.length === 2) return reviewTwice && verdicts[0] !== verdicts[1];
  return verdicts.length === 0 || reviewTwice || verdicts[0] === "abstain";
}

/** How many of an item's verdicts, in the order given, were needed, and whether they settle it. */
export function countedVerdicts(verdicts: SlotVerdict[], reviewTwice: boolean): { count: number; resolved: boolean } {
  const last = verdicts.findIndex((_, index) => !needsAnotherReview(verdicts.slice(0, index + 1), reviewTwice));
  return last < 0 ? { count: verdicts.length, resolved: false } : { count: last + 1, resolved: true };
}

/** The candidate's score. No opinion counts as a half. */
export function scoreOf(verdict: JudgeVerdict): number {
  return verdict === "candidate" ? 1 : verdict === "production" ? 0 : 0.5;
}

/** More than half of those with an opinion. No majority is a tie. */
export function majorityOf(verdicts: HumanVerdict[]): HumanVerdict {
  const opinions = verdicts.filter((verdict) => verdict !== "abstain");
  if (opinions.length === 0) return "abstain";
  return (
    opinions.find((verdict) => opinions.filter((other) => other === verdict).length * 2 > opinions.length) ?? "tie"
  );
}

export function meanScore(verdicts: JudgeVerdict[]): number {
  return verdicts.reduce((total, verdict) => total + scoreOf(verdict), 0) / verdicts.length;
}

/** `first` is the side that the judge was shown first. */
export type Judgment = { judge: string; first: Side; verdict: JudgeVerdict };

export type JudgeView = {
  /** Averaged over both orders. A half when the judge gave no opinion. */
  score: number;
  state: "judged" | "abstained" | "invalid" | "missing";
  /** Present when the judge gave an opinion in both orders. */
  orders?: { first: number; second: number };
};

export function viewOfJudge(onPair: Judgment[], key: string): JudgeView {
  const judgments = onPair.filter(({ judge }) => judge === key);
  const opinions = judgments.filter(({ verdict }) => verdict !== "abstain" && verdict !== "invalid");
  if (judgments.length === 0) return { score: 0.5, state: "missing" };
  if (opinions.length === 0) {
    return { score: 0.5, state: judgments.some(({ verdict }) => verdict === "invalid") ? "invalid" : "abstained" };
  }
  const inOrder = (among: Judgment[], side: Side): number =>
    meanScore(among.filter(({ first }) => first === side).map(({ verdict }) => verdict));
  const scores = [inOrder(judgments, "candidate"), inOrder(judgments, "production")].filter(Number.isFinite);
  const orders = { first: inOrder(opinions, "candidate"), second: inOrder(opinions, "production") };
  return {
    score: scores.reduce((total, score) => total + score) / scores.length,
    state: "judged",
    orders: Number.isFinite(orders.first + orders.second) ? orders : undefined,
  };
}
