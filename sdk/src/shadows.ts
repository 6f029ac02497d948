import type { Connection } from "./connection.ts";
import type { Follower } from "./follower.ts";
import { Fork, type Served, type ShadowOptions } from "./fork.ts";
import { type Channel, Outbox } from "./outbox.ts";
import type { Report } from "./problems.ts";
import type { Job } from "./run-candidate.ts";

/** No method throws or rejects, and none returns anything of the candidate. */
export type ShadowHandle = {
  /** Call it once production has answered. It copies the request if the plan says so, and does not wait. */
  fork: (served: Served) => void;
  /** Runs a job that came through your own queue. One whose version is no longer running is dropped. */
  run: (job: Job) => Promise<void>;
  /** Reports a stop condition, by default of the newest launched version. That version ends here at once. */
  stop: (condition: string, detail?: string, version?: number) => void;
};

const STOPS: Channel = {
  path: "stops",
  noun: "A stop",
  longest: 8000,
  batchSize: 1,
  hasReceipt: false,
  wrap: (stop) => stop,
};
const READY_MS = 5000;

/** Whatever it is called, a stop must be one that the server takes. */
function wordsOf(condition: string, detail: string | undefined): { condition: string; detail?: string } {
  const name = /[a-z0-9][\w.-]{0,63}/i.exec(String(condition).replace(/\s+/g, "_"))?.[0] ?? "unnamed";
  const words =
    detail &&
    String(detail)
      .slice(0, 1000)
      .replace(/[\0\p{Cs}]/gu, "")
      .trim();
  return { condition: name, detail: words || undefined };
}

/** The shadows that an application has declared. However often one is declared, it meets one set of limits. */
export class Shadows {
  readonly #forks = new Map<string, Fork>();
  readonly #stops: Outbox;
  readonly #connection: Connection;
  readonly #report: Report;
  readonly #follower: Follower;
  readonly #isCurrent: () => boolean;

  constructor(connection: Connection, report: Report, follower: Follower, isCurrent: () => boolean) {
    this.#stops = new Outbox(connection, report, 100, STOPS);
    this.#connection = connection;
    this.#report = report;
    this.#follower = follower;
    this.#isCurrent = isCurrent;
  }

  declare(key: string, options: ShadowOptions): ShadowHandle {
    // An async function runs at once up to its first await, and turns whatever is thrown into a rejection.
    const safely = (what: string, work: () => unknown): Promise<void> =>
      (async () => void (await work()))().catch((error: unknown) => this.#report(what, error));

    return {
      fork: (served) => void safely("A request was not forked", () => this.#running(key)?.fork(served, options)),
      run: (job) => safely("A job was dropped", () => this.#run(key, job, options)),
      stop: (condition, detail, version) =>
        void safely("A stop condition was not reported", () => this.#stop(key, condition, detail, version)),
    };
  }

  async flush(timeoutMs: number): Promise<boolean> {
    const flushed = await Promise.all([this.#stops, ...this.#forks.values()].map((each) => each.flush(timeoutMs)));
    // A candidate that was still running may have met a stop condition since.
    return (
      (await this.#stops.flush(this.#stops.counts().waiting > 0 && flushed[0] ? timeoutMs : 0)) &&
      flushed.every(Boolean)
    );
  }

  #running(key: string): Fork | undefined {
    const shadow = this.#isCurrent() ? this.#follower.findShadow(key) : undefined;
    if (!shadow) return undefined;
    const { version } = shadow;
    if (this.#forks.get(key)?.version !== version) {
      const isListed = (): boolean => this.#isCurrent() && this.#follower.findShadow(key)?.version === version;
      const stop = (condition: string, detail?: string): void => this.#stop(key, condition, detail, version);
      this.#forks.set(key, new Fork(shadow, { connection: this.#connection, report: this.#report, isListed, stop }));
    }
    return this.#forks.get(key);
  }

  async #run(key: string, job: Job, options: ShadowOptions): Promise<void> {
    if (job.experiment !== key) throw new Error(`it belongs to ${job.experiment}, not to ${key}.`);
    if (!this.#isCurrent() && !(await this.#follower.ready(READY_MS)))
      throw new Error("there is no current configuration.");
    const fork = this.#running(key);
    if (fork?.version === job.version) await fork.run(job, options);
  }

  /** A condition may come to light after collection has ended, or while Docket is out of reach. */
  #stop(experiment: string, condition: string, detail: string | undefined, version: number | undefined): void {
    const fork = this.#running(experiment) ?? this.#forks.get(experiment);
    if ((version ?? fork?.version) === fork?.version) fork?.halt();
    this.#stops.add(() => ({ experiment, version, ...wordsOf(condition, detail) }));
  }
}
