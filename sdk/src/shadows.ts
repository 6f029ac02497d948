import type { Shadow } from "./configuration.ts";
import type { Connection } from "./connection.ts";
import { Fork, type Served, type ShadowOptions } from "./fork.ts";
import type { Report } from "./problems.ts";
import type { Job } from "./run-candidate.ts";

/** No method throws or rejects, and none returns anything of the candidate. */
export type ShadowHandle = {
  /** Call it once production has answered. It copies the request if the plan says so, and does not wait. */
  fork: (served: Served) => void;
  /** Runs a job that came through your own queue. One whose version is no longer running is dropped. */
  run: (job: Job) => Promise<void>;
  /** Reports a stop condition. The shadow ends here at once, and everywhere else within moments. */
  stop: (condition: string, detail?: string) => void;
};

/** The shadows that an application has declared. `find` gives one that is running, by a configuration that is current. */
export class Shadows {
  readonly #forks = new Map<string, { version: number; fork: Fork }>();
  readonly #connection: Connection;
  readonly #report: Report;
  readonly #find: (key: string) => Shadow | undefined;

  constructor(connection: Connection, report: Report, find: (key: string) => Shadow | undefined) {
    this.#connection = connection;
    this.#report = report;
    this.#find = find;
  }

  declare(key: string, options: ShadowOptions): ShadowHandle {
    const running = (): { version: number; fork: Fork } | undefined => {
      const shadow = this.#find(key);
      if (!shadow) return undefined;
      // Kept by key, so that declaring a shadow again for each request still meets one set of limits.
      if (this.#forks.get(key)?.version !== shadow.version) {
        const isListed = (): boolean => this.#find(key)?.version === shadow.version;
        this.#forks.set(key, {
          version: shadow.version,
          fork: new Fork(shadow, { ...options }, this.#connection, this.#report, isListed),
        });
      }
      return this.#forks.get(key);
    };
    // An async function runs at once up to its first await, and turns whatever is thrown into a rejection.
    const safely = (what: string, work: () => unknown): Promise<void> =>
      (async () => void (await work()))().catch((error: unknown) => this.#report(what, error));

    return {
      fork: (served) => void safely("A request was not forked", () => running()?.fork.fork(served)),
      run: (job) => safely("A job was dropped", () => running()?.version === job.version && running()?.fork.run(job)),
      // A condition may come to light after collection has ended, or while Docket is out of reach.
      stop: (condition, detail) =>
        void safely("A stop condition was not reported", () => {
          const latest = running() ?? this.#forks.get(key);
          if (!latest) throw new Error(`no version of ${key} has run in this process.`);
          latest.fork.stop(condition, detail);
        }),
    };
  }

  async flush(timeoutMs: number): Promise<boolean> {
    return (await Promise.all([...this.#forks.values()].map(({ fork }) => fork.flush(timeoutMs)))).every(Boolean);
  }
}
