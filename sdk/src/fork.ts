import type { Json, Shadow } from "./configuration.ts";
import type { Connection } from "./connection.ts";
import { ForkLink, LONGEST_HALF } from "./fork-link.ts";
import { idOf } from "./ids.ts";
import type { Report } from "./problems.ts";
import { type Candidate, CUT_OFF, type Job, type Run, runCandidate } from "./run-candidate.ts";
import { allowedPart, pick, sample, type Subject } from "./sample.ts";
import { copyOf, type Tool } from "./sandbox.ts";
import { Bell, inBackground } from "./waiting.ts";

export type ShadowOptions = {
  candidate?: Candidate;
  /** Any tool that is not listed is refused. */
  tools?: Record<string, Tool>;
  /** Hands each job to your own queue instead of running it here. The process at the other end calls `run`. */
  enqueue?: (job: Job) => unknown;
};

/** A request that production has answered. `id` is its evaluation id, which no other request may have. */
export type Served = Subject & { unit?: string | number; request: unknown; evidence?: Json[]; production: Run };

/** `stop` reports a stop condition of this version. */
type Surroundings = {
  connection: Connection;
  report: Report;
  isListed: () => boolean;
  stop: (condition: string, detail?: string) => void;
};

/** Candidates that ignore their time limit pile up. This many for each lane count as pressure on production. */
const MOST_OVERDUE = 25;
const REMEMBERED_IDS = 10_000;
const LISTING_CHECK_MS = 250;

/** One version of one shadow, in this process. */
export class Fork {
  readonly version: number;
  readonly #shadow: Shadow;
  readonly #around: Surroundings;
  readonly #link: ForkLink;
  readonly #bell = new Bell();
  readonly #waiting: (() => void)[] = [];
  readonly #running = new Set<AbortController>();
  readonly #recentIds = new Set<string>();
  #lanes = 0;
  #unended = 0;
  #today = { day: 0, forked: 0 };
  #isHalted = false;

  constructor(shadow: Shadow, around: Surroundings) {
    this.version = shadow.version;
    this.#shadow = shadow;
    this.#around = around;
    this.#link = new ForkLink(around.connection, around.report, { experiment: shadow.key, version: shadow.version });
  }

  fork(served: Served, options: ShadowOptions): void {
    const id = idOf(served.id);
    // The application's own retry would give a second answer under one id, which corrupts the pair.
    if (this.#isHalted || this.#recentIds.has(id)) return;
    const { key: experiment, version, quota, attributes: planned } = this.#shadow;
    const { flow, stratum, evidence = [], production } = served;
    const inclusionProbability = sample(this.#shadow, { ...served, id });
    if (typeof inclusionProbability === "string") return this.#link.count(inclusionProbability);

    const day = Math.floor(Date.now() / 86_400_000);
    if (this.#today.day !== day) this.#today = { day, forked: 0 };
    if (this.#today.forked >= quota.daily) return this.#link.count("overQuota");

    const request = { id, unit: served.unit, flow, input: allowedPart(served.request, this.#shadow), evidence };
    const job: Job = copyOf({ experiment, version, ...request, recorded: production.toolCalls ?? [] });
    const half = {
      ...request,
      stratum,
      inclusionProbability,
      attributes: pick(served.attributes ?? {}, planned),
      production,
    };
    this.#today.forked++;
    this.#link.count("forked");
    if (this.#recentIds.add(id).size > REMEMBERED_IDS) this.#recentIds.delete(this.#recentIds.values().next().value!);
    // A candidate whose production half is lost could never be compared, so it is not run.
    if (!this.#link.halves.add(() => half)) return;

    const handOver = async (): Promise<unknown> => (options.enqueue ? options.enqueue(job) : this.run(job, options));
    handOver().catch((error: unknown) => {
      this.#around.report("A job was dropped", error);
      this.#send(job, { status: "expired" });
    });
  }

  /** Resolves once the candidate's half is ready to be sent. */
  async run(job: Job, { candidate, tools = {} }: ShadowOptions): Promise<void> {
    const { quota, config } = this.#shadow;
    const { isListed, stop } = this.#around;
    if (!candidate) throw new Error("this shadow was given no candidate.");
    if (this.#lanes >= quota.concurrency && this.#waiting.length >= quota.queue)
      return this.#send(job, { status: "expired" });

    // Never in the caller's own turn of the event loop, where production's response is still to be written.
    await new Promise<void>((start) =>
      this.#lanes < quota.concurrency ? (this.#lanes++, setTimeout(start)) : this.#waiting.push(start),
    );
    const abort = new AbortController();
    let result: Run = { status: "expired" };
    if (!this.#isHalted && isListed()) {
      const { run, ended } = runCandidate(
        job,
        { candidate, tools, stop, config: copyOf(config), timeoutMs: quota.timeoutMs },
        abort,
      );
      const watch = inBackground(setInterval(() => isListed() || abort.abort(CUT_OFF), LISTING_CHECK_MS));
      this.#running.add(abort);
      this.#unended++;
      void ended.then(() => this.#unended--);
      result = await run;
      clearInterval(watch);
      this.#running.delete(abort);
    }
    this.#send(job, result);

    const next = this.#waiting.shift();
    if (next) next();
    else this.#lanes--;
    this.#bell.ring();
    if (!this.#isHalted && this.#unended - this.#running.size >= MOST_OVERDUE * quota.concurrency)
      stop("resource_pressure", `${this.#unended} runs of the candidate have not ended, though their time is up.`);
  }

  halt(): void {
    this.#isHalted = true;
    for (const abort of this.#running) abort.abort(CUT_OFF);
  }

  /** Waits for the jobs in this process, and then for Docket. */
  async flush(timeoutMs: number): Promise<boolean> {
    const endsAt = Date.now() + timeoutMs;
    void this.#link.flush(timeoutMs);
    const isIdle = await this.#bell.until(() => this.#lanes === 0, timeoutMs, "application");
    return (await this.#link.flush(Math.max(0, endsAt - Date.now()))) && isIdle;
  }

  /** A run that is too long to send loses its tools' results, and then counts as the candidate's own failure. */
  #send({ id, unit, flow }: Job, run: Run): void {
    if (this.#isHalted) return;
    const toolCalls = run.toolCalls?.map(({ result, ...call }) => call);
    const failure = { status: "error", error: "The answer was too long to send." };
    const forms = [run, { ...run, toolCalls }, { ...failure, toolCalls }, failure];
    const candidate = forms.find((form) => JSON.stringify(form).length < LONGEST_HALF - 2000);
    this.#link.halves.add(() => ({ id, unit, flow, candidate }));
  }
}
