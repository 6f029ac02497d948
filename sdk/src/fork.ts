import type { Json, Shadow } from "./configuration.ts";
import type { Connection } from "./connection.ts";
import { ForkLink } from "./fork-link.ts";
import type { Report } from "./problems.ts";
import { type Candidate, type Job, type Run, runCandidate } from "./run-candidate.ts";
import { allowedPart, pick, sample, type Subject } from "./sample.ts";
import { copyOf, type Tool } from "./sandbox.ts";
import { Bell } from "./waiting.ts";

export type ShadowOptions = {
  candidate?: Candidate;
  /** Any tool that is not listed is refused. */
  tools?: Record<string, Tool>;
  /** Hands each job to your own queue instead of running it here. The process at the other end calls `run`. */
  enqueue?: (job: Job) => unknown;
};

/** A request that production has answered. `id` is its evaluation id: the same on a retry, and never reused. */
export type Served = Subject & { unit?: string | number; request: unknown; evidence?: Json[]; production: Run };

/** Candidates that ignore their time limit pile up. This many for each lane count as pressure on production. */
const MOST_OVERDUE = 25;

/** One version of one shadow, in this process. */
export class Fork {
  readonly link: ForkLink;
  readonly #shadow: Shadow;
  readonly #options: ShadowOptions;
  readonly #report: Report;
  readonly #isListed: () => boolean;
  readonly #bell = new Bell();
  readonly #waiting: (() => void)[] = [];
  readonly #running = new Set<AbortController>();
  #lanes = 0;
  #unended = 0;
  #today = { day: 0, forked: 0 };
  #isStopped = false;

  constructor(shadow: Shadow, options: ShadowOptions, connection: Connection, report: Report, isListed: () => boolean) {
    this.link = new ForkLink(connection, report, { experiment: shadow.key, version: shadow.version });
    this.#shadow = shadow;
    this.#options = options;
    this.#report = report;
    this.#isListed = isListed;
  }

  fork(served: Served): void {
    if (this.#isStopped) return;
    const { key: experiment, version, quota, attributes: planned } = this.#shadow;
    const { id, unit, flow, stratum, evidence = [], production } = served;
    const inclusionProbability = sample(this.#shadow, served);
    if (typeof inclusionProbability === "string") return this.link.count(inclusionProbability);

    const day = Math.floor(Date.now() / 86_400_000);
    if (this.#today.day !== day) this.#today = { day, forked: 0 };
    if (this.#today.forked >= quota.daily) return this.link.count("overQuota");

    const input = allowedPart(served.request, this.#shadow);
    const job: Job = copyOf({
      experiment,
      version,
      id,
      unit,
      flow,
      input,
      evidence,
      recorded: production.toolCalls ?? [],
    });
    const attributes = pick(served.attributes ?? {}, planned);
    this.#today.forked++;
    this.link.count("forked");
    // A candidate whose production half is lost could never be compared, so it is not run.
    if (
      !this.link.halves.add(() => ({
        id,
        unit,
        flow,
        stratum,
        inclusionProbability,
        attributes,
        input,
        evidence,
        production,
      }))
    )
      return;

    const { enqueue } = this.#options;
    if (!enqueue) return void this.run(job);
    (async () => await enqueue(job))().catch((error: unknown) => {
      this.#report("A job could not be enqueued", error);
      this.#send(job, { status: "expired" });
    });
  }

  /** Resolves once the candidate's half is ready to be sent. It never rejects. */
  async run(job: Job): Promise<void> {
    const { candidate, tools = {} } = this.#options;
    const { quota, config } = this.#shadow;
    if (!candidate) return this.#report("A job was dropped", "this shadow was given no candidate.");
    if (this.#lanes >= quota.concurrency && this.#waiting.length >= quota.queue)
      return this.#send(job, { status: "expired" });

    // Never in the caller's own turn of the event loop, where production's response is still to be written.
    await new Promise<void>((start) =>
      this.#lanes < quota.concurrency ? (this.#lanes++, setTimeout(start)) : this.#waiting.push(start),
    );
    if (!this.#isStopped && this.#isListed()) {
      const abort = new AbortController();
      const { run, ended } = runCandidate(
        job,
        { candidate, tools, config: copyOf(config), timeoutMs: quota.timeoutMs },
        abort,
      );
      this.#running.add(abort);
      this.#unended++;
      void ended.then(() => this.#unended--);
      this.#send(job, await run);
      this.#running.delete(abort);
    } else {
      this.#send(job, { status: "expired" });
    }

    const next = this.#waiting.shift();
    if (next) next();
    else this.#lanes--;
    this.#bell.ring();
    if (this.#unended - this.#running.size >= MOST_OVERDUE * quota.concurrency)
      this.stop("resource_pressure", `${this.#unended} runs of the candidate have not ended, though their time is up.`);
  }

  stop(condition: string, detail?: string): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    this.link.stop(condition, detail);
    for (const abort of this.#running) abort.abort();
  }

  /** Waits for the jobs in this process, and then for Docket. */
  async flush(timeoutMs: number): Promise<boolean> {
    const endsAt = Date.now() + timeoutMs;
    void this.link.flush(timeoutMs);
    const isIdle = await this.#bell.until(() => this.#lanes === 0, timeoutMs, "application");
    return (await this.link.flush(Math.max(0, endsAt - Date.now()))) && isIdle;
  }

  #send({ id, unit, flow }: Job, candidate: Run): void {
    if (this.#isStopped) return;
    // One that is too long to send is still the candidate's own failure.
    const { halves } = this.link;
    if (!halves.add(() => ({ id, unit, flow, candidate })))
      halves.add(() => ({ id, unit, flow, candidate: { status: "error", error: "The answer could not be sent." } }));
  }
}
