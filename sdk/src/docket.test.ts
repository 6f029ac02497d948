import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import cases from "../cases.json";
import { createDocket } from "./docket.ts";

const { targeted } = cases.experiments;
const ELIGIBLE = { plan: "pro", seats: 5 };
const RESOLVED = { unitType: "account", unit: "a-1", name: "resolved" };
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

const FAULTS = {
  down: () => Promise.reject(new TypeError("fetch failed", { cause: new Error("ECONNREFUSED") })),
  hangs: ({ signal }) => new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason))),
  unavailable: () => new Response("Docket is starting.", { status: 503 }),
  revoked: () => Response.json({ detail: "This token is unknown or revoked." }, { status: 401 }),
  "a proxy's page": () => new Response("<html>"),
  "a proxy's JSON": () => Response.json({ ok: true }),
  "loses the answer": (_, answer) => answer().then(FAULTS.down),
};

/** A client, and a stand-in for the server on Vitest's clock. test/server/sdk.test.ts uses the real one. */
function connect(options = {}) {
  const server = { experiments: [targeted], fault: null, stored: new Set(), batches: [], errors: [] };
  const tag = () => `"${server.experiments.length}"`;

  async function answer(url, { headers, body }) {
    if (body) {
      const events = JSON.parse(body).events.map((event) => JSON.stringify(event));
      const fresh = events.filter((event) => !server.stored.has(event) && server.stored.add(event));
      return Response.json({ accepted: fresh.length, duplicates: events.length - fresh.length, rejected: [] });
    }
    const deadline = Date.now() + 1000 * new URL(url).searchParams.get("wait");
    const isCurrent = () => headers["if-none-match"] === tag();
    while (isCurrent() && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 250));
    if (isCurrent()) return new Response(null, { status: 304 });
    return Response.json({ experiments: server.experiments }, { headers: { etag: tag() } });
  }

  const docket = createDocket({
    url: "http://docket.test/",
    key: "dki_key",
    onError: ({ message }) => server.errors.push(message),
    async fetch(url, init) {
      if (init.body) server.batches.push(JSON.parse(init.body).events.length);
      return server.fault ? server.fault(init, () => answer(url, init)) : answer(url, init);
    },
    ...options,
  });
  clients.push(docket);
  return { docket, server, reason: () => docket.assign("prompt-v2", "a-1", ELIGIBLE).reason };
}

const clients = [];
const closeAll = () => Promise.all([...clients.splice(0).map((docket) => docket.close(0)), pass(1)]);
beforeEach(() => void vi.useFakeTimers({ now: new Date("2027-03-01T12:00:00Z") }));
afterEach(() => closeAll().then(() => vi.useRealTimers()));

describe("assignment", () => {
  test("serves production until a configuration has come, and records only what is exposed", async () => {
    const { docket, server } = connect();
    expect(docket.expose("prompt-v2", "a-1", ELIGIBLE)).toBeNull();
    expect(await docket.ready()).toBe(true);

    const attributes = { ...ELIGIBLE };
    const variant = docket.expose("prompt-v2", 7, attributes);
    attributes.plan = "changed afterwards";
    expect(docket.assign("prompt-v2", "7", ELIGIBLE)).toEqual({ reason: "assigned", variant });
    expect([docket.expose("prompt-v2", "a-2"), docket.expose("another", "a-2")]).toEqual([null, null]);

    await pass(1000);
    expect([...server.stored].map((event) => JSON.parse(event))).toEqual([
      {
        type: "exposure",
        experiment: "prompt-v2",
        version: 1,
        unit: 7,
        variant: variant.key,
        attributes: ELIGIBLE,
        time: "2027-03-01T12:00:00.000Z",
      },
    ]);
  });

  test.each([0, 100, 4900, 5300, 600_000])("a kill after %i ms arrives within a second", async (ms) => {
    const { server, reason } = connect();
    await pass(ms);
    expect(reason()).toBe("assigned");
    server.experiments = [];
    await pass(1000);
    expect(reason()).toBe("not_running");
  });

  test.each(Object.keys(FAULTS))("the last configuration serves for the set time when Docket is: %s", async (fault) => {
    const { docket, server, reason } = connect({ maxStaleMs: 60_000 });
    await docket.ready();
    server.fault = FAULTS[fault];
    await pass(60_000);
    expect(reason()).toBe("assigned");
    await pass(1);
    expect(reason()).toBe("no_configuration");
    expect((await Promise.all([docket.ready(), pass(2000)]))[0]).toBe(false);
    expect(server.errors[0]).toMatch(/^The configuration could not be fetched: \w/);

    server.fault = null;
    await pass(20_000);
    expect(reason()).toBe("assigned");
  });
});

describe("events", () => {
  test("go in batches: a full one at once, and the rest after a second", async () => {
    const { docket, server } = connect();
    for (let count = 0; count < 1200; count++) docket.recordOutcome(RESOLVED);
    await pass(999);
    expect(server.batches).toEqual([500, 500]);
    await pass(1);
    expect(docket.counts()).toEqual({ waiting: 0, accepted: 1200, duplicates: 0, rejected: 0, dropped: 0 });
  });

  test("each is stored once or counted as dropped, through any run of faults", async () => {
    const step = fc.tuple(fc.option(fc.constantFrom(...Object.keys(FAULTS))), fc.nat(30), fc.nat(20_000));
    const property = fc.asyncProperty(fc.array(step, { maxLength: 8 }), async (steps) => {
      const { docket, server } = connect({ maxWaiting: 50 });
      let added = 0;
      for (const [fault, count, ms] of steps) {
        server.fault = FAULTS[fault];
        for (const end = added + count; added < end; added++) docket.recordOutcome(RESOLVED);
        expect(docket.counts().waiting).toBeLessThanOrEqual(50);
        await pass(ms);
      }
      server.fault = null;
      await pass(30_000);

      const { waiting, accepted, duplicates, dropped } = docket.counts();
      expect([waiting, accepted + duplicates, dropped]).toEqual([0, server.stored.size, added - server.stored.size]);
      if (added <= 50) expect(dropped).toBe(0);
      await closeAll();
    });
    await fc.assert(property, { numRuns: 50 });
  });

  test("a flush cuts a back-off short, but waits out a Retry-After", async () => {
    const { docket, server } = connect();
    server.fault = FAULTS.down;
    docket.recordOutcome(RESOLVED);
    await pass(60_000);
    server.fault = () => new Response(null, { status: 429, headers: { "retry-after": "30" } });
    const before = server.batches.length;
    for (let second = 0; second < 29; second++)
      expect((await Promise.all([docket.flush(1000), pass(1000)]))[0]).toBe(false);
    expect(server.batches).toHaveLength(before + 1);

    server.fault = null;
    expect((await Promise.all([docket.flush(2000), pass(1100)]))[0]).toBe(true);
  });

  test("a batch that can never be taken does not block those behind it", async () => {
    const { docket, server } = connect();
    server.fault = () => new Response(null, { status: 413 });
    docket.recordOutcome(RESOLVED);
    await docket.flush();
    server.fault = null;
    docket.recordOutcome(RESOLVED);
    await docket.flush();
    expect(docket.counts()).toMatchObject({ waiting: 0, rejected: 1, accepted: 1 });
  });

  test("closing gives up on time, counts what is left, and sends and serves nothing more", async () => {
    const { docket, server, reason } = connect();
    await docket.ready();
    server.fault = FAULTS.hangs;
    docket.recordOutcome(RESOLVED);
    expect((await Promise.all([docket.close(3000), pass(3000)]))[0]).toBe(false);
    docket.recordOutcome(RESOLVED);
    await pass(60_000);
    expect([docket.counts().dropped, server.batches, reason()]).toEqual([2, [1], "no_configuration"]);
    expect(vi.getTimerCount()).toBe(0);
  });
});

describe("the application is never thrown into", () => {
  test("whatever it passes, and even if its own handler throws", async () => {
    const { docket } = connect({ onError: () => Promise.reject(new Error("The handler failed.")) });
    await docket.ready();
    const circular = { ...ELIGIBLE, self: [] };
    circular.self.push(circular);
    const anything = fc.oneof(
      fc.anything({ withBigInt: true, withNullPrototype: true, withDate: true }),
      fc.constantFrom("prompt-v2", "a-1", ELIGIBLE, circular, Symbol(), { plan: Object.create(null) }),
    );
    const method = fc.constantFrom("expose", "assign", "recordOutcome", "recordExposure");
    const calls = fc.property(method, anything, anything, anything, (name, ...given) => {
      expect(() => docket[name](...given)).not.toThrow();
      expect(() => docket[name]("prompt-v2", ...given)).not.toThrow();
    });
    fc.assert(calls, { numRuns: 1000 });
    for (const unit of [undefined, "", 1.5, 2 ** 53, "x".repeat(257)])
      expect(docket.assign("prompt-v2", unit, ELIGIBLE).reason).toBe("invalid_input");
  });

  test.each([
    [{ url: undefined }, "url must be"],
    [{ url: "docket.test" }, "url must be"],
    [{ key: undefined }, "key must be"],
    [{ key: "dki_a\nsecret" }, "key must be"],
  ])("with %o it says why, once, and serves production", async (options, why) => {
    const { docket, server, reason } = connect(options);
    docket.recordOutcome(RESOLVED);
    expect([await docket.ready(), reason(), docket.counts().dropped]).toEqual([false, "no_configuration", 1]);
    expect(server.errors).toEqual([expect.stringContaining(why)]);
  });

  test("nor flooded: by default, an outage warns once a minute", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    connect({ onError: undefined }).server.fault = FAULTS.down;
    await pass(110_000);
    expect(warn.mock.calls.flat()).toEqual(Array(2).fill(expect.stringContaining("fetch failed: ECONNREFUSED")));
  });
});
