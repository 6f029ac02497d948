import type { Connection } from "./connection.ts";
import { Outbox } from "./outbox.ts";
import type { Report } from "./problems.ts";
import { inBackground } from "./waiting.ts";

export type Step = "ineligible" | "unsampled" | "overQuota" | "forked";

export const LONGEST_HALF = 500_000;
const MOST_WAITING_HALVES = 2000;
const COUNT_EVERY_MS = 10_000;

/** All that one version of a shadow sends to Docket: halves of pairs, and counts. */
export class ForkLink {
  readonly halves: Outbox;
  readonly #counts: Outbox;
  #steps: Partial<Record<Step, number>> | undefined;

  constructor(connection: Connection, report: Report, place: { experiment: string; version: number }) {
    const opening = JSON.stringify(place).slice(0, -1);
    this.halves = new Outbox(connection, report, MOST_WAITING_HALVES, {
      path: "pairs",
      noun: "A pair",
      longest: LONGEST_HALF,
      batchSize: 100,
      hasReceipt: true,
      wrap: (batch) => `${opening},"pairs":[${batch}]}`,
    });
    this.#counts = new Outbox(connection, report, 1000, {
      longest: 1000,
      batchSize: 1,
      hasReceipt: false,
      path: "pairs",
      noun: "A count",
      wrap: (counts) => `${opening},"pairs":[],"counts":${counts}}`,
    });
  }

  count(step: Step): void {
    if (!this.#steps) inBackground(setTimeout(() => this.#sendCounts(), COUNT_EVERY_MS));
    const steps = (this.#steps ??= {});
    steps[step] = (steps[step] ?? 0) + 1;
  }

  async flush(timeoutMs: number): Promise<boolean> {
    this.#sendCounts();
    const flushed = await Promise.all([this.halves, this.#counts].map((outbox) => outbox.flush(timeoutMs)));
    return flushed.every(Boolean);
  }

  #sendCounts(): void {
    const steps = this.#steps;
    this.#steps = undefined;
    if (steps) this.#counts.add(() => ({ id: crypto.randomUUID(), ...steps }));
  }
}
