import type { Connection } from "./connection.ts";
import { Outbox } from "./outbox.ts";
import type { Report } from "./problems.ts";

export type Step = "ineligible" | "unsampled" | "overQuota" | "forked";

const LONGEST_HALF = 500_000;
const MOST_WAITING_HALVES = 2000;
const COUNT_EVERY_MS = 10_000;

/** All that one version of a shadow sends to Docket: halves of pairs, counts, and a stop. */
export class ForkLink {
  readonly halves: Outbox;
  readonly #counts: Outbox;
  readonly #stops: Outbox;
  #steps: Partial<Record<Step, number>> | undefined;

  constructor(connection: Connection, report: Report, place: { experiment: string; version: number }) {
    const opening = JSON.stringify(place).slice(0, -1);
    const single = { longest: 8000, batchSize: 1, hasReceipt: false };
    this.halves = new Outbox(connection, report, MOST_WAITING_HALVES, {
      path: "pairs",
      noun: "A pair",
      longest: LONGEST_HALF,
      batchSize: 100,
      hasReceipt: true,
      wrap: (batch) => `${opening},"pairs":[${batch}]}`,
    });
    this.#counts = new Outbox(connection, report, 1000, {
      ...single,
      path: "pairs",
      noun: "A count",
      wrap: (counts) => `${opening},"pairs":[],"counts":${counts}}`,
    });
    this.#stops = new Outbox(connection, report, 1, {
      ...single,
      path: "stops",
      noun: "A stop",
      wrap: (stop) => `${opening},${stop.slice(1)}`,
    });
  }

  count(step: Step): void {
    if (!this.#steps) (setTimeout(() => this.#sendCounts(), COUNT_EVERY_MS) as { unref?: () => void }).unref?.();
    const steps = (this.#steps ??= {});
    steps[step] = (steps[step] ?? 0) + 1;
  }

  /** Whatever it is called, a stop must be one that the server takes. */
  stop(condition: string, detail: string | undefined): void {
    const name = /[a-z0-9][\w.-]{0,63}/i.exec(String(condition).replace(/\s+/g, "_"))?.[0] ?? "unnamed";
    const words =
      detail &&
      String(detail)
        .slice(0, 1000)
        .replace(/[\0\p{Cs}]/gu, "")
        .trim();
    this.#stops.add(() => ({ condition: name, detail: words || undefined }));
  }

  async flush(timeoutMs: number): Promise<boolean> {
    this.#sendCounts();
    const flushed = await Promise.all(
      [this.#stops, this.halves, this.#counts].map((outbox) => outbox.flush(timeoutMs)),
    );
    return flushed.every(Boolean);
  }

  #sendCounts(): void {
    const steps = this.#steps;
    this.#steps = undefined;
    if (steps) this.#counts.add(() => ({ id: crypto.randomUUID(), ...steps }));
  }
}
