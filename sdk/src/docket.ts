import type { Assignment, Attributes } from "./assign.ts";
import type { Variant } from "./configuration.ts";
import { Connection, whyUnusable } from "./connection.ts";
import { Follower, HEARTBEAT_MS } from "./follower.ts";
import type { ShadowOptions } from "./fork.ts";
import { idOf } from "./ids.ts";
import { type Channel, type Counts, Outbox } from "./outbox.ts";
import { createReport } from "./problems.ts";
import { type ShadowHandle, Shadows } from "./shadows.ts";

export { createAssigner } from "./assign.ts";
export type { Configuration, Experiment, Json } from "./configuration.ts";
export type { Served } from "./fork.ts";
export type { Candidate, Job } from "./run-candidate.ts";
export type { Tool, ToolCall } from "./sandbox.ts";
export type { Attributes, Counts, ShadowHandle, ShadowOptions, Variant };

export type Options = {
  /** Without a sound address and key, the client says so once and serves production. */
  url: string | undefined;
  key: string | undefined;
  /** How long the last configuration serves while Docket cannot be reached. Default: 5 minutes. At least 10 seconds. */
  maxStaleMs?: number;
  /** How many events may wait to be sent. Default: 10,000. */
  maxWaiting?: number;
  /** Default: `console.warn`, once a minute for each kind of problem. */
  onError?: (error: Error) => unknown;
  fetch?: typeof fetch;
};

/** A whole number counts as its digits. */
export type Unit = string | number;

export type Choice = Assignment | { reason: "no_configuration" | "not_running" | "invalid_input"; variant: null };

export type Outcome = {
  /** The `unit` of the definitions, such as "account". */
  unitType: string;
  unit: Unit;
  name: string;
  /** Default: 1. */
  value?: number | boolean;
  /** Give one where the application may report the same thing twice. */
  id?: string;
  time?: Date;
};

export type Exposure = {
  experiment: string;
  version: number;
  unit: Unit;
  variant: string;
  attributes?: Attributes;
  time?: Date;
};

/** No method throws or rejects, and none waits unless it returns a promise. */
export type Docket = {
  /** The unit's variant, with its exposure recorded. Null means production. Call it where the variant first matters. */
  expose: (experiment: string, unit: Unit, attributes?: Attributes) => Variant | null;
  /** What `expose` would give, and why. It records nothing, so the unit must not see the result. */
  assign: (experiment: string, unit: Unit, attributes?: Attributes) => Choice;
  /** Outcomes belong to no experiment: send them for every unit. */
  recordOutcome: (outcome: Outcome) => void;
  /** For `traffic: observed`, where another system chose the variant. */
  recordExposure: (exposure: Exposure) => void;
  /** Declares the candidate of a live shadow, and the tools that it may call. */
  shadow: (experiment: string, options: ShadowOptions) => ShadowHandle;
  /** Whether a current configuration arrived in time. */
  ready: (timeoutMs?: number) => Promise<boolean>;
  /** Whether Docket answered for every event and pair so far, in time. Those for which it did not stay in the queue. */
  flush: (timeoutMs?: number) => Promise<boolean>;
  /** Flushes and stops. From then on, everyone gets production. */
  close: (timeoutMs?: number) => Promise<boolean>;
  counts: () => Counts;
};

const NO_CONFIGURATION: Choice = { reason: "no_configuration", variant: null };
const NOT_RUNNING: Choice = { reason: "not_running", variant: null };
const INVALID_INPUT: Choice = { reason: "invalid_input", variant: null };

const EVENTS: Channel = {
  path: "events",
  noun: "An event",
  batchSize: 500,
  longest: 4096,
  hasReceipt: true,
  wrap: (events) => `{"events":[${events}]}`,
};

type Process = Record<"once" | "off", ((event: "beforeExit", listener: () => void) => void) | undefined>;

export function createDocket(options: Options): Docket {
  const { maxStaleMs = 300_000, maxWaiting = 10_000, onError, ...address } = { ...options };
  const report = createReport(onError);
  const connection = new Connection(address);
  const follower = new Follower(connection, report);
  const outbox = new Outbox(connection, report, maxWaiting > 0 ? maxWaiting : 0, EVENTS);
  const oldestMs = maxStaleMs > HEARTBEAT_MS ? maxStaleMs : HEARTBEAT_MS;
  const { process } = globalThis as { process?: Process };

  const isCurrent = (): boolean => !connection.isClosed && follower.ageMs() <= oldestMs;
  const shadows = new Shadows(connection, report, follower, isCurrent);

  async function flush(timeoutMs: number = 5000): Promise<boolean> {
    return (await Promise.all([outbox.flush(timeoutMs), shadows.flush(timeoutMs)])).every(Boolean);
  }

  function assign(experiment: string, unit: Unit, attributes?: Attributes): Choice {
    if (!isCurrent()) return NO_CONFIGURATION;
    try {
      return follower.find(experiment)?.assign(idOf(unit), attributes) ?? NOT_RUNNING;
    } catch (error) {
      report("A unit could not be assigned, and gets production", error);
      return INVALID_INPUT;
    }
  }

  function recordExposure(exposure: Exposure): void {
    outbox.add(() => ({ ...exposure, type: "exposure", time: exposure.time ?? new Date() }));
  }

  function expose(experiment: string, unit: Unit, attributes?: Attributes): Variant | null {
    const { variant } = assign(experiment, unit, attributes);
    const version = follower.find(experiment)?.version;
    if (variant && version) recordExposure({ experiment, version, unit, variant: variant.key, attributes });
    return variant;
  }

  function recordOutcome(outcome: Outcome): void {
    outbox.add(() => ({
      ...outcome,
      type: "outcome",
      id: outcome.id ?? crypto.randomUUID(),
      time: outcome.time ?? new Date(),
    }));
  }

  async function close(timeoutMs: number = 5000): Promise<boolean> {
    process?.off?.("beforeExit", closeAtExit);
    const isFlushed = await flush(timeoutMs);
    connection.close();
    outbox.abandon();
    return isFlushed;
  }
  const closeAtExit = (): void => void close();

  const problem = whyUnusable(address);
  if (problem) {
    connection.close();
    report("Docket is off, and everyone gets production", problem);
  } else {
    void follower.follow();
    // Signals are the application's to handle.
    process?.once?.("beforeExit", closeAtExit);
  }

  return {
    expose,
    assign,
    recordOutcome,
    recordExposure,
    ready: (timeoutMs = 2000) => follower.ready(timeoutMs),
    shadow: (experiment, options) => shadows.declare(experiment, options),
    flush,
    close,
    counts: () => outbox.counts(),
  };
}
