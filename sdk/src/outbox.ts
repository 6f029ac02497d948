import { type Connection, Refused } from "./connection.ts";
import type { Report } from "./problems.ts";
import { backOffMs, Bell } from "./waiting.ts";

// Together these keep a request under the server's limit of 8 MiB.
const BATCH_SIZE = 500;
const LONGEST_EVENT = 4096;

const GATHER_MS = 1000;
const PATIENCE_MS = 15_000;
const LONGEST_RETRY_AFTER_MS = 60_000;
/** Sending the same bytes again cannot cure these. A wrong key or address can be put right on the server. */
const HOPELESS = [400, 413, 422];

/** Every event is in exactly one of these. */
export type Counts = { waiting: number; accepted: number; duplicates: number; rejected: number; dropped: number };

type Receipt = { accepted: number; duplicates: number; rejected: { reason: string }[] };

/** A bounded queue of events. Each is fixed as text when it is added, so a batch that is sent twice counts once. */
export class Outbox {
  readonly #connection: Connection;
  readonly #report: Report;
  readonly #capacity: number;
  readonly #bell = new Bell();
  readonly #queue: string[] = [];
  readonly #counts = { accepted: 0, duplicates: 0, rejected: 0, dropped: 0 };
  /** How many events have left the queue, and how many a flush is waiting for. */
  #settled = 0;
  #wanted = 0;
  #flushes = 0;
  #isSending = false;

  constructor(connection: Connection, report: Report, capacity: number) {
    this.#connection = connection;
    this.#report = report;
    this.#capacity = capacity;
  }

  counts(): Counts {
    return { waiting: this.#queue.length, ...this.#counts };
  }

  /** Takes a function, so that whatever goes wrong in making the event is caught and counted here. */
  add(makeEvent: () => object): void {
    if (this.#connection.isClosed) return void this.#counts.dropped++;
    try {
      // The newest gives way, since only a unit's first exposure counts.
      if (this.#queue.length >= this.#capacity) throw new Error(`${this.#capacity} are waiting already.`);
      const event = JSON.stringify(makeEvent());
      if (event.length > LONGEST_EVENT) throw new Error(`it is over ${LONGEST_EVENT} characters long.`);
      this.#queue.push(event);
    } catch (error) {
      this.#counts.dropped++;
      return this.#report("An event was dropped", error);
    }
    if (!this.#isSending) void this.#sendAll();
    else if (this.#queue.length === BATCH_SIZE) this.#bell.ring();
  }

  /** Whether the events added so far have left the queue in time. */
  flush(timeoutMs: number): Promise<boolean> {
    const wanted = (this.#wanted = this.#settled + this.#queue.length);
    this.#flushes++;
    this.#bell.ring();
    return this.#bell.until(() => this.#settled >= wanted, timeoutMs, "application");
  }

  /** For after the connection has closed. */
  abandon(): void {
    const { length } = this.#queue.splice(0);
    this.#counts.dropped += length;
    if (length > 0) this.#report("Events were dropped", `${length} were still waiting when the client closed.`);
  }

  async #sendAll(): Promise<void> {
    this.#isSending = true;
    for (let failures = 0; this.#queue.length > 0;) {
      const isDue = (): boolean => failures > 0 || this.#queue.length >= BATCH_SIZE || this.#wanted > this.#settled;
      await this.#bell.until(isDue, GATHER_MS);
      if (this.#connection.isClosed) break;
      const flushes = this.#flushes;
      try {
        await this.#sendBatch();
        failures = 0;
      } catch (error) {
        if (this.#connection.isClosed) break;
        this.#report("Events could not be sent, and will be tried again", error);
        // A flush cuts our own pause short, but not one that the server asked for.
        const askedMs = error instanceof Refused ? Math.min(error.retryAfterMs, LONGEST_RETRY_AFTER_MS) : 0;
        await this.#bell.until(() => askedMs <= 0, askedMs);
        await this.#bell.until(() => this.#flushes > flushes, backOffMs(++failures));
      }
    }
    this.#isSending = false;
  }

  async #sendBatch(): Promise<void> {
    const batch = this.#queue.slice(0, BATCH_SIZE);
    const { accepted, duplicates, rejected } = await this.#post(batch);
    if (this.#connection.isClosed) return;

    this.#queue.splice(0, batch.length);
    this.#settled += batch.length;
    this.#counts.accepted += accepted;
    this.#counts.duplicates += duplicates;
    this.#counts.rejected += rejected.length;
    for (const reason of new Set(rejected.map((row) => row.reason))) this.#report("Docket rejected an event", reason);
    this.#bell.ring();
  }

  async #post(batch: string[]): Promise<Receipt> {
    try {
      const body = `{"events":[${batch.join()}]}`;
      const receipt = (await this.#connection.request("events", { body, patienceMs: PATIENCE_MS })).body as Receipt;
      // A proxy's own 200 stores nothing.
      if (receipt?.accepted + receipt?.duplicates + receipt?.rejected?.length === batch.length) return receipt;
      throw new Error("the answer is not Docket's.");
    } catch (error) {
      if (!(error instanceof Refused && HOPELESS.includes(error.status))) throw error;
      return { accepted: 0, duplicates: 0, rejected: batch.map(() => ({ reason: error.message })) };
    }
  }
}
