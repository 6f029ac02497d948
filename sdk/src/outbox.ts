import { type Connection, Refused } from "./connection.ts";
import type { Report } from "./problems.ts";
import { backOffMs, Bell } from "./waiting.ts";

/** A route that takes batches. `noun` names one item, as in "An event". */
export type Channel = {
  path: string;
  noun: string;
  batchSize: number;
  longest: number;
  wrap: (items: string) => string;
  /** False for a route whose answer does not count what it took. */
  hasReceipt: boolean;
};

/** In characters, of up to three bytes each. It keeps a request under the server's limit of 8 MiB. */
const LONGEST_BATCH = 2_500_000;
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
  readonly #channel: Channel;
  readonly #bell = new Bell();
  readonly #queue: string[] = [];
  readonly #counts = { accepted: 0, duplicates: 0, rejected: 0, dropped: 0 };
  /** How many events have left the queue, and how many a flush is waiting for. */
  #settled = 0;
  #wanted = 0;
  #flushes = 0;
  #isSending = false;

  constructor(connection: Connection, report: Report, capacity: number, channel: Channel) {
    this.#connection = connection;
    this.#report = report;
    this.#capacity = capacity;
    this.#channel = channel;
  }

  counts(): Counts {
    return { waiting: this.#queue.length, ...this.#counts };
  }

  /** Takes a function, so that whatever goes wrong in making the event is caught and counted here. False if it was dropped. */
  add(makeEvent: () => object): boolean {
    const { noun, longest, batchSize } = this.#channel;
    if (this.#connection.isClosed) {
      this.#counts.dropped++;
      return false;
    }
    try {
      // The newest gives way, since only a unit's first exposure counts.
      if (this.#queue.length >= this.#capacity) throw new Error(`${this.#capacity} are waiting already.`);
      const event = JSON.stringify(makeEvent());
      if (event.length > longest) throw new Error(`it is over ${longest} characters long.`);
      this.#queue.push(event);
    } catch (error) {
      this.#counts.dropped++;
      this.#report(`${noun} was dropped`, error);
      return false;
    }
    if (!this.#isSending) void this.#sendAll();
    else if (this.#queue.length === batchSize) this.#bell.ring();
    return true;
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
      const isDue = (): boolean =>
        failures > 0 || this.#queue.length >= this.#channel.batchSize || this.#wanted > this.#settled;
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
    let length = 0;
    const batch = this.#queue
      .slice(0, this.#channel.batchSize)
      .filter((event) => (length += event.length) <= LONGEST_BATCH);
    const { accepted, duplicates, rejected } = await this.#post(batch);
    if (this.#connection.isClosed) return;

    this.#queue.splice(0, batch.length);
    this.#settled += batch.length;
    this.#counts.accepted += accepted;
    this.#counts.duplicates += duplicates;
    this.#counts.rejected += rejected.length;
    for (const reason of new Set(rejected.map((row) => row.reason)))
      this.#report(`Docket rejected ${this.#channel.noun.toLowerCase()}`, reason);
    this.#bell.ring();
  }

  async #post(batch: string[]): Promise<Receipt> {
    try {
      const { path, wrap, hasReceipt } = this.#channel;
      const body = wrap(batch.join());
      const receipt = (await this.#connection.request(path, { body, patienceMs: PATIENCE_MS })).body as Receipt;
      if (!hasReceipt) return { accepted: batch.length, duplicates: 0, rejected: [] };
      // A proxy's own 200 stores nothing.
      if (receipt?.accepted + receipt?.duplicates + receipt?.rejected?.length === batch.length) return receipt;
      throw new Error("the answer is not Docket's.");
    } catch (error) {
      if (!(error instanceof Refused && HOPELESS.includes(error.status))) throw error;
      return { accepted: 0, duplicates: 0, rejected: batch.map(() => ({ reason: error.message })) };
    }
  }
}
