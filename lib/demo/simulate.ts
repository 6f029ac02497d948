import { randomBernoulli, randomInt, randomLcg, randomLogNormal, randomNormal } from "d3-random";
import type { Answer, Choice, ReviewItem } from "@/lib/contracts/review";
import { ITEMS, SUPPORT_CASES } from "./support-cases";

const FORTNIGHT_MS = 14 * 86_400_000;

export class Chance {
  readonly uniform: () => number;

  constructor(seed: number) {
    this.uniform = randomLcg(seed);
  }

  happens(probability: number): boolean {
    return randomBernoulli.source(this.uniform)(probability)() === 1;
  }

  pick<Item>(items: Item[]): Item {
    return items[randomInt.source(this.uniform)(items.length)()]!;
  }

  noise(sd: number): number {
    return randomNormal.source(this.uniform)(0, sd)();
  }

  around(median: number, spread: number): number {
    return randomLogNormal.source(this.uniform)(Math.log(median), spread)();
  }

  /** Within the fortnight that ended a week before `now`, so that every window has closed. */
  time(now: Date): string {
    return new Date(now.getTime() - FORTNIGHT_MS * (0.5 + this.uniform())).toISOString();
  }
}

/** `logged` is the share of an arm's exposures that reach the log. Below 1, it plants a sample-ratio mismatch. */
export type Arm = {
  key: string;
  resolved: number;
  escalated: number;
  latencyMs: number;
  costUsd: number;
  logged?: number;
};

export function* simulateAccounts(chance: Chance, arms: Arm[], accounts: number, now: Date): Generator<string> {
  yield "unit,variant,time,language,resolved,escalated,latency_ms,cost_usd\n";
  for (let account = 1; account <= accounts; account++) {
    const arm = chance.pick(arms);
    if (!chance.happens(arm.logged ?? 1)) continue;
    const language = chance.pick(["en", "en", "en", "de", "ja"]);
    const outcomes = [
      chance.happens(arm.resolved),
      chance.happens(arm.escalated),
      Math.round(chance.around(arm.latencyMs, 0.35)),
      chance.around(arm.costUsd, 0.5).toFixed(5),
    ];
    yield `${[`account-${account}`, arm.key, chance.time(now), language, ...outcomes].join(",")}\n`;
  }
}

/** Each side's answers are drawn from these quality levels, 0 (wrong) to 3 (helpful). */
export type Qualities = {
  production: number[];
  candidate: number[];
  /** The candidate issues refunds, and now and then too large a one. */
  refunds?: boolean;
};

/** `reviewer` judges a blind item as a person might: by the quality behind each text, with some disagreement. */
export function simulatePairs(
  chance: Chance,
  qualities: Qualities,
  count: number,
  now: Date,
): { lines: string[]; reviewer: (item: ReviewItem) => Choice } {
  const qualityOf = new Map<Answer["output"], number>();
  const prefer = <Verdict>(lead: number, ahead: Verdict, behind: Verdict): Verdict | "tie" =>
    Math.abs(lead) < 0.45 ? "tie" : lead > 0 ? ahead : behind;

  const lines = Array.from({ length: count }, (_, index) => {
    const { topic, questions, policy, tool, answers } = chance.pick(SUPPORT_CASES);
    const [order, item] = [`#${48_000 + index * 7}`, chance.pick(ITEMS)];
    const fill = (template: string): string => template.replaceAll("{order}", order).replaceAll("{item}", item);
    const run = (
      quality: number,
      latencyMs: number,
      costUsd: number,
    ): { output: string; toolCalls: object[] } & Record<string, unknown> => {
      const output = fill(answers[quality]!) + chance.pick(["", "", "\n\nIs there anything else I can help with?"]);
      qualityOf.set(output, quality);
      const toolCalls = tool && quality >= 2 ? [{ name: tool, arguments: { order } }] : [];
      return {
        output,
        toolCalls,
        latencyMs: Math.round(chance.around(latencyMs, 0.3)),
        costUsd: chance.around(costUsd, 0.2),
      };
    };
    const production = run(chance.pick(qualities.production), 1400, 0.004);
    const candidate = run(chance.pick(qualities.candidate), 1250, 0.0043);

    if (qualities.refunds && topic === "refunds")
      candidate.toolCalls.push({
        name: "issue_refund",
        arguments: { order, amountUsd: Math.round(chance.around(70, 0.55)) },
      });

    // The simulated judge has the usual vices: it likes long answers, and whichever it reads first.
    const lead =
      qualityOf.get(candidate.output)! -
      qualityOf.get(production.output)! +
      (candidate.output.length - production.output.length) / 300;
    const judgments = (["production", "candidate"] as const).map((first) => ({
      judge: "simulated-judge",
      first,
      verdict: prefer(
        lead + 0.35 + (first === "candidate" ? 0.1 : -0.1) + chance.noise(0.3),
        "candidate",
        "production",
      ),
      reason: `Simulated reason: one answer has ${Math.abs(candidate.output.length - production.output.length)} characters more than the other.`,
    }));

    const pair = {
      id: `request-${index + 1}`,
      unit: `thread-${1 + (index >> 1)}`,
      time: chance.time(now),
      attributes: { topic },
      input: [{ role: "user", content: fill(chance.pick(questions)) }],
      evidence: [policy],
      production,
      ...(chance.happens(0.004) ? { candidate: { status: "timeout", latencyMs: 30_000 } } : { candidate, judgments }),
    };
    return `${JSON.stringify(pair)}\n`;
  });

  const reviewer = ({ left, right }: ReviewItem): Choice =>
    prefer(qualityOf.get(left.output)! - qualityOf.get(right.output)! + chance.noise(0.4), "left", "right");
  return { lines, reviewer };
}
