import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createDocket } from "./docket.ts";

const SHADOW = {
  key: "swap",
  version: 1,
  salt: "salt",
  flows: { eligible: ["support"], excluded: [] },
  eligibility: [{ attribute: "plan", in: ["pro"] }],
  attributes: ["plan"],
  sampled: 10_000,
  strata: {},
  fields: ["message"],
  quota: { daily: 100_000, concurrency: 2, queue: 100_000, timeoutMs: 1000 },
  config: { model: "next" },
};

beforeEach(() => void vi.useFakeTimers());
const clients = [];
afterEach(async () => {
  vi.useRealTimers();
  await Promise.all(clients.splice(0).map((client) => client.close(0)));
});

/** A client of a server that takes everything. */
async function connect(options, { quota, ...changes } = {}) {
  const sent = { pairs: [], counts: [], stops: [], errors: [] };
  const shadows = [{ ...SHADOW, ...changes, quota: { ...SHADOW.quota, ...quota } }];
  const fetch = async (url, { body }) => {
    if (!body) return Response.json({ experiments: [], shadows });
    const { pairs = [], counts, ...rest } = JSON.parse(body);
    sent.pairs.push(...pairs);
    if (counts) sent.counts.push(counts);
    if (url.endsWith("/stops")) sent.stops.push(rest);
    return Response.json({ accepted: pairs.length, duplicates: 0, rejected: [] });
  };
  const docket = createDocket({
    url: "http://docket.test",
    key: "key",
    fetch,
    onError: (error) => sent.errors.push(error.message),
  });
  clients.push(docket);
  await docket.ready();
  const settle = async (ms = 5000) => {
    const flushed = docket.flush(ms);
    await vi.advanceTimersByTimeAsync(ms);
    await flushed;
  };
  const candidates = () => sent.pairs.flatMap(({ candidate }) => candidate ?? []);
  return { docket, shadow: docket.shadow("swap", options), shadows, sent, settle, candidates };
}

const served = (id, changes) => ({
  id: String(id),
  flow: "support",
  attributes: { plan: "pro" },
  request: { message: "Hi" },
  production: { output: "Old" },
  ...changes,
});
const never = () => new Promise(() => {});

test("eligibility comes first, then a stable sample at each stratum's rate, and both steps are counted", async () => {
  const jobs = [];
  const { shadow, sent, settle } = await connect(
    { enqueue: (job) => jobs.push(job.id) },
    { sampled: 500, strata: { refunds: 10_000 } },
  );
  for (let id = 0; id < 2000; id++) shadow.fork(served(id));
  const once = jobs.splice(0);
  const elsewhere = await connect({ enqueue: (job) => jobs.push(job.id) }, { sampled: 500 });
  for (let id = 0; id < 2000; id++) elsewhere.shadow.fork(served(id, { id }));
  shadow.fork(served(once[0]));
  expect([jobs, Math.abs(once.length - 100) < 35]).toEqual([once, true]);

  shadow.fork(served("refund", { stratum: "refunds" }));
  shadow.fork(served("payment", { stratum: "refunds", flow: "payments" }));
  shadow.fork(served("free", { stratum: "refunds", attributes: { plan: "free" } }));
  await settle();
  expect(sent.counts).toMatchObject([{ ineligible: 2, forked: once.length + 1, unsampled: 2000 - once.length }]);
  expect([sent.pairs[0].inclusionProbability, sent.pairs.at(-1).inclusionProbability]).toEqual([0.05, 1]);
});

test("a job is a plain snapshot of the allowed fields, and runs later or elsewhere", async () => {
  const jobs = [];
  const here = await connect({ enqueue: (job) => jobs.push(JSON.stringify(job)) });
  const request = { message: "Hi", email: "SECRET" };
  expect(here.shadow.fork(served(1, { request, attributes: { plan: "pro", name: "SECRET" } }))).toBeUndefined();
  request.message = "Changed";
  await here.settle();
  expect(jobs[0] + JSON.stringify(here.sent)).not.toMatch(/SECRET|Changed/);
  expect(jobs[0]).not.toContain("Old");

  const there = await connect({ candidate: ({ input, config }) => ({ output: `${config.model}: ${input.message}` }) });
  void there.shadow.run(JSON.parse(jobs[0]));
  void there.shadow.run({ ...JSON.parse(jobs[0]), version: 2 });
  await there.settle();
  expect(there.sent.pairs).toMatchObject([{ id: "1", candidate: { output: "next: Hi" } }]);
});

test("reads replay, mutations get fixtures, and anything else is refused, all on record", async () => {
  const tools = {
    look_up: { kind: "read" },
    refund: { kind: "mutating", fixture: "done", validate: ({ amount }) => amount < 100 },
  };
  const calls = [
    ["look_up", { b: 2, a: 1 }],
    ["look_up", { a: 9 }],
    ["refund", { amount: 5 }],
    ["refund", { amount: 500 }],
    ["constructor", {}],
  ];
  const candidate = async ({ callTool }) => ({
    output: await Promise.all(calls.map((call) => callTool(...call).catch(() => "no"))),
  });
  const { shadow, settle, candidates } = await connect({ tools, candidate });
  const toolCalls = [
    { name: "look_up", arguments: { a: 1, b: 2 }, result: "found" },
    { name: "refund", arguments: { amount: 5 }, result: "really done" },
  ];
  shadow.fork(served(1, { production: { output: "Old", toolCalls } }));
  await settle();

  expect(candidates()[0].output).toEqual(["found", "no", "done", "no", "no"]);
  expect(candidates()[0].toolCalls.map(({ outcome }) => outcome)).toEqual([
    "replayed",
    "unrecorded",
    "fixture",
    "invalid",
    "refused",
  ]);
});

test("the concurrency, queue, time and daily limits each hold, and each job ends in a named state", async () => {
  const candidate = vi.fn(never);
  const { shadow, sent, settle, candidates } = await connect({ candidate }, { quota: { queue: 1, daily: 4 } });
  for (let id = 0; id < 5; id++) shadow.fork(served(id));
  expect(candidate).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(999);
  expect(candidate).toHaveBeenCalledTimes(2);

  await settle();
  expect(candidates().map(({ status }) => status)).toEqual(["expired", "timeout", "timeout", "timeout"]);
  expect(sent.counts).toMatchObject([{ forked: 4, overQuota: 1 }]);
});

test("nothing that a candidate or a caller does is thrown at the application", async () => {
  const circular = {};
  circular.self = circular;
  const answers = [
    () => Promise.reject(Object.assign(new Error(), { message: null })),
    () => undefined,
    () => ({ output: circular }),
    () => ({ output: "x".repeat(2_000_000) }),
    () => ({ output: "x", costUsd: NaN }),
  ];
  const { shadow, sent, settle, candidates } = await connect({ candidate: () => answers.shift()() });
  for (const bad of [undefined, served("a", { request: { message: circular } }), served("b", { request: "bare" })])
    shadow.fork(bad);
  for (let id = 0; id < 5; id++) shadow.fork(served(id));
  await settle();
  expect(candidates().map(({ status, costUsd }) => status ?? costUsd)).toEqual([
    "error",
    "error",
    "error",
    "error",
    undefined,
  ]);
  expect(sent.errors.filter((message) => message.startsWith("A request was not forked"))).toHaveLength(3);
});

test("a stop condition ends the fork here at once, and so do candidates that pile up past their time", async () => {
  const signals = [];
  const stopped = await connect({ candidate: ({ signal }) => (signals.push(signal), never()) });
  for (let id = 0; id < 3; id++) stopped.shadow.fork(served(id));
  await vi.advanceTimersByTimeAsync(10);
  stopped.shadow.stop("side effect", "It sent an email.");
  stopped.shadow.fork(served(4));
  await stopped.settle();
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
  expect(stopped.sent.stops).toEqual([{ experiment: "swap", condition: "side_effect", detail: "It sent an email." }]);

  const piled = await connect({ candidate: never });
  for (let id = 0; id < 60; id++) piled.shadow.fork(served(id));
  await piled.settle(40_000);
  expect(piled.sent.stops).toMatchObject([{ version: 1, condition: "resource_pressure" }]);
});

test("once the version is no longer listed, waiting jobs are not run and nothing more is copied", async () => {
  const candidate = vi.fn(never);
  const { shadow, shadows, sent, settle } = await connect({ candidate });
  for (let id = 0; id < 3; id++) shadow.fork(served(id));
  await vi.advanceTimersByTimeAsync(10);
  shadows.length = 0;
  await settle();
  shadow.fork(served(4));
  await settle();
  expect([candidate.mock.calls.length, sent.pairs.filter(({ production }) => production).length]).toEqual([2, 3]);
  expect(sent.pairs.flatMap(({ candidate }) => candidate?.status ?? [])).toEqual(["expired", "expired", "expired"]);

  shadow.stop("disclosure");
  await settle();
  expect(sent.stops).toEqual([{ experiment: "swap", condition: "disclosure" }]);
});

test("each declaration runs its own candidate, whose stray rejections and long transcripts harm nothing", async () => {
  const { docket, settle, candidates } = await connect({});
  const tools = { read: { kind: "read", fixture: "x".repeat(300_000) } };
  const answerAs =
    (name) =>
    async ({ callTool }) => {
      await Promise.all([callTool("read"), callTool("read")]);
      void callTool("wipe");
      return { output: name };
    };
  for (const name of ["first", "second"])
    docket.shadow("swap", { tools, candidate: answerAs(name) }).fork(served(name));
  await settle();
  expect(candidates().map(({ output, toolCalls }) => `${output} ${toolCalls.at(-1).name}`)).toEqual([
    "first wipe",
    "second wipe",
  ]);
});
