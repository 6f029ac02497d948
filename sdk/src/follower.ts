import { type Assigner, createAssigner } from "./assign.ts";
import type { Configuration, Shadow } from "./configuration.ts";
import type { Connection } from "./connection.ts";
import type { Report } from "./problems.ts";
import { backOffMs, Bell } from "./waiting.ts";

/** Short, because an open request keeps a process alive, and because a dead connection is noticed only when it ends. */
const WAIT_SECONDS = 5;
/** The time between two requests, in which a process with nothing else to do can exit. */
const PAUSE_MS = 250;
/** A working connection confirms the configuration at least this often. */
export const HEARTBEAT_MS = WAIT_SECONDS * 1000 + 5000;

export type Running = { version: number; assign: Assigner };

/** Keeps a copy of the server's configuration, by long polling. */
export class Follower {
  readonly #connection: Connection;
  readonly #report: Report;
  readonly #bell = new Bell();
  #running = new Map<string, Running>();
  #shadows: Shadow[] = [];
  #tag: string | null = null;
  #confirmedAt = -Infinity;

  constructor(connection: Connection, report: Report) {
    this.#connection = connection;
    this.#report = report;
  }

  ageMs(): number {
    return Date.now() - this.#confirmedAt;
  }

  find(experiment: string): Running | undefined {
    return this.#running.get(experiment);
  }

  findShadow(experiment: string): Shadow | undefined {
    return this.#shadows.find(({ key }) => key === experiment);
  }

  async ready(timeoutMs: number): Promise<boolean> {
    const isOver = (): boolean => this.#connection.isClosed || this.ageMs() <= HEARTBEAT_MS;
    return (await this.#bell.until(isOver, timeoutMs, "application")) && !this.#connection.isClosed;
  }

  /** Runs until the connection is closed. */
  async follow(): Promise<void> {
    for (let failures = 0; !this.#connection.isClosed;) {
      try {
        // After a gap, "nothing has changed" is news, and is wanted at once.
        await this.#poll(failures === 0 && this.ageMs() <= HEARTBEAT_MS ? WAIT_SECONDS : 0);
        failures = 0;
      } catch (error) {
        failures++;
        if (!this.#connection.isClosed) this.#report("The configuration could not be fetched", error);
      }
      this.#bell.ring();
      await this.#bell.until(() => this.#connection.isClosed, failures > 0 ? backOffMs(failures) : PAUSE_MS);
    }
  }

  async #poll(waitSeconds: number): Promise<void> {
    const { body, tag } = await this.#connection.request(`assignment?wait=${waitSeconds}`, {
      headers: this.#tag ? { "if-none-match": this.#tag } : {},
      patienceMs: HEARTBEAT_MS,
    });
    if (body !== undefined) {
      const { experiments, shadows = [] } = (body ?? {}) as Partial<Configuration>;
      if (!Array.isArray(experiments)) throw new Error("the answer is not Docket's.");
      this.#running = new Map(
        experiments.map((each) => [each.key, { version: each.version, assign: createAssigner(each) }]),
      );
      this.#shadows = shadows;
      this.#tag = tag;
    }
    this.#confirmedAt = Date.now();
  }
}
