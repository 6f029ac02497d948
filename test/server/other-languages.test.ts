import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { OFREPProvider } from "@openfeature/ofrep-provider";
import { createEvaluationEvent, OpenFeature } from "@openfeature/server-sdk";
import { diag, DiagLogLevel, SpanStatusCode } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import Ajv from "ajv/dist/2020";
import pg from "pg";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { clusterUrl } from "@/lib/platform/cluster/cluster";
import { createAssigner } from "@/sdk/src/assign";
import { sample } from "@/sdk/src/sample";
import { times } from "../definitions";
import { cleanEnv, startDocket } from "../docket";
import { hasPython } from "../python";

const docket = await startDocket({ flags: ["--solo"] });
const owner = await docket.user("owner@example.com", "admin,owner,approver");
await docket.person("reviewer@example.com", "reviewer");
const { token } = await owner.api("ingest-keys", { name: "Tests" });
const { databasePassword } = JSON.parse(readFileSync(join(docket.folder, "secrets.json"), "utf8"));
const database = new pg.Client(await clusterUrl(docket.folder, databasePassword));
await database.connect();
afterAll(() => database.end().then(docket.stop));

const authorization = `Bearer ${token}`;
const post = (path, body, headers = {}) =>
  fetch(docket.url + path, {
    method: "POST",
    headers: { authorization, "content-type": "application/json", ...headers },
    body: body.constructor === Object ? JSON.stringify(body) : body,
  });

const [AB, SHADOW] = ["ab", "shadow"].map((name) => parse(readFileSync(`examples/support-bot/${name}.yaml`, "utf8")));
const segments = [{ attribute: "language", values: ["en", "de"] }];
let launches = 0;

/** Gives the version as `/assignment` lists it. */
async function launch(definition, key = `test-${++launches}`) {
  await owner.api("experiments", { source: JSON.stringify({ ...definition, key }) });
  const { digest } = await owner.api(`experiments/${key}/submit`, {});
  await owner.api(`experiments/${key}/approve`, { digest, acknowledge: true });
  await owner.api(`experiments/${key}/launch`, {});
  const { experiments, shadows } = await owner.api("assignment");
  return [...experiments, ...shadows].find((running) => running.key === key) ?? { key };
}

const rowsOf = async (sql, key) => (await database.query(sql, [key])).rows;
const exposuresOf = (key) =>
  rowsOf(
    "SELECT unit, variant, attributes, off_hash, time FROM live_exposure JOIN version v ON v.id = version_id WHERE v.key = $1 ORDER BY unit",
    key,
  );
const pairsOf = async (key) =>
  (
    await rowsOf(
      "SELECT pair.* FROM pair JOIN fork USING (import_id) JOIN version v ON v.id = fork.version_id WHERE v.key = $1 ORDER BY pair.key",
      key,
    )
  ).map((pair) => ({ ...pair, content: JSON.parse(pair.content) }));

async function flagsWith(headers) {
  await OpenFeature.setProviderAndWait(new OFREPProvider({ baseUrl: docket.url, headers }));
  return OpenFeature.getClient();
}

/** Exports what `record` traces, and gives the partial successes that the exporter logged. */
async function traced(record, Exporter = ProtobufExporter, compression = "none") {
  const warnings = [];
  diag.setLogger(
    { warn: (...words) => warnings.push(words), error: (...words) => warnings.push(words) },
    DiagLogLevel.WARN,
  );
  const exporter = new Exporter({ url: `${docket.url}/api/v1/traces`, headers: { authorization }, compression });
  const provider = new TracerProvider({ spanProcessors: [new BatchSpanProcessor({ exporter })] });
  await record(provider.getTracer("tests"));
  await provider.forceFlush();
  await provider.shutdown();
  diag.disable();
  return warnings
    .map(([, answer]) => JSON.parse(answer))
    .map((answer) => ({ ...answer, rejectedSpans: Number(answer.rejectedSpans) }));
}

describe("OFREP", () => {
  const evaluate = (path, context, headers?) => post(`/ofrep/v1/evaluate/flags${path}`, { context }, headers);

  test("the official provider gets the SDK's variant, and its own default outside the test and after a kill", async () => {
    const experiment = await launch({
      ...AB,
      eligibility: [{ attribute: "seats", in: ["5"] }],
      ramp: [{ enrol: 0.5, hold: "1m" }, { enrol: 1 }],
    });
    const flags = await flagsWith({ "X-API-Key": token });
    const ask = (targetingKey, seats = 5) =>
      flags.getObjectDetails(experiment.key, { model: "default" }, { targetingKey, seats });

    const units = times(30, (i) => `账户-${i}`);
    const expected = units.map((unit) => createAssigner(experiment)(unit, { seats: 5 }).variant);
    const answers = await Promise.all(units.map((unit) => ask(unit)));
    expect(answers.map(({ variant, value }) => [variant, value])).toEqual(
      expected.map((variant) => [variant?.key, variant?.config ?? { model: "default" }]),
    );
    expect(new Set(answers.map(({ variant }) => variant)).size).toBe(3);

    const treated = units[expected.findIndex((variant) => variant?.key === "treatment")];
    expect(await ask(treated)).toMatchObject({ reason: "SPLIT", flagMetadata: { version: "1", unit: "account" } });
    expect((await ask(treated, 6)).value).toEqual({ model: "default" });
    expect(await exposuresOf(experiment.key)).toEqual([]);

    await owner.api(`experiments/${experiment.key}/kill`, {});
    expect((await ask(treated)).value).toEqual({ model: "default" });
    const killed = await evaluate(`/${experiment.key}`, { targetingKey: treated });
    expect(await killed.json()).toEqual({
      key: experiment.key,
      reason: "DISABLED",
      metadata: { assignment: "not_running" },
    });
  });

  test("a bulk evaluation's tag holds until the context or a test changes", async () => {
    const { key } = await launch(AB);
    const first = await evaluate("", { targetingKey: "a" });
    expect((await first.json()).flags).toContainEqual(await (await evaluate(`/${key}`, { targetingKey: "a" })).json());

    const again = async (targetingKey) =>
      (await evaluate("", { targetingKey }, { "if-none-match": `"other", W/${first.headers.get("etag")}` })).status;
    expect([await again("a"), await again("b")]).toEqual([304, 200]);
    await owner.api(`experiments/${key}/kill`, {});
    expect(await again("a")).toBe(200);
  });

  test("failures have the protocol's statuses and codes", async () => {
    const flags = await flagsWith({ authorization });
    const codeOf = async (context) => (await flags.getObjectDetails("misspelt", {}, context)).errorCode;
    const contexts = [{ targetingKey: "a" }, {}, { targetingKey: "" }, { targetingKey: "a".repeat(257) }];
    expect(await Promise.all(contexts.map(codeOf))).toEqual([
      "FLAG_NOT_FOUND",
      "TARGETING_KEY_MISSING",
      "TARGETING_KEY_MISSING",
      "INVALID_CONTEXT",
    ]);

    const answers = [
      await post("/ofrep/v1/evaluate/flags/a", "{"),
      await post("/ofrep/v1/evaluate/flags", {}),
      await evaluate("", "text"),
      await evaluate("", {}, { authorization: "" }),
    ];
    expect(await Promise.all(answers.map(async (answer) => [answer.status, (await answer.json()).errorCode]))).toEqual([
      [400, "PARSE_ERROR"],
      [400, "TARGETING_KEY_MISSING"],
      [400, "INVALID_CONTEXT"],
      [401, "GENERAL"],
    ]);
  });
});

describe("OTLP", () => {
  const OPEN_SHADOW = { ...SHADOW, segments, safety: { ...SHADOW.safety, fields: ["input", "message"] } };
  const message = (role, ...parts) => ({
    role,
    parts: parts.map((part) => (part.type ? part : { type: "text", content: part })),
  });
  const evaluation = (key, unit, variant, more = {}) => ({
    "feature_flag.key": key,
    "feature_flag.context.id": unit,
    "feature_flag.result.variant": variant,
    ...more,
  });
  const runOf = (key, id, side, more = {}) => ({
    "docket.experiment": key,
    "docket.version": 1,
    "docket.evaluation_id": id,
    "docket.side": side,
    "docket.flow": "support",
    "gen_ai.input.messages": JSON.stringify([
      message("system", `SECRET prompt of ${side}`),
      message("user", "Où est ma commande ?"),
    ]),
    "gen_ai.output.messages": JSON.stringify([
      message("assistant", { type: "reasoning", content: "SECRET" }, `Answer of ${side}`),
    ]),
    ...more,
  });

  async function tablesWithSecrets() {
    const { rows } = await database.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    const searches = rows.map(
      ({ tablename }) => `SELECT '${tablename}' AS name FROM "${tablename}" t WHERE t::text LIKE '%SECRET%'`,
    );
    return (await database.query(searches.join(" UNION "))).rows;
  }

  test.each([
    ["JSON", "none", JsonExporter],
    ["JSON", "gzip", JsonExporter],
    ["protobuf", "none", ProtobufExporter],
    ["protobuf", "gzip", ProtobufExporter],
  ])(
    "the official exporter's %s (%s) gives exposures and pairs once, and stores nothing else",
    async (_name, compression, Exporter) => {
      const [experiment, shadow] = [await launch({ ...AB, segments }), await launch(OPEN_SHADOW)];
      const flags = await flagsWith({ authorization });
      const startTime = new Date();
      const record = async (tracer) => {
        const span = tracer.startSpan("request", {
          attributes: { "docket.attribute.language": "de", "docket.attribute.email": "SECRET" },
        });
        const after = (context, details) => {
          const { name, attributes } = createEvaluationEvent(context, details);
          span.addEvent(name, attributes, startTime);
        };
        for (const key of [experiment.key, "SECRET-flag"])
          await flags.getObjectValue(key, {}, { targetingKey: "a-1" }, { hooks: [{ finally: after }] });
        span.end();
        tracer.startSpan("SECRET", { attributes: { "gen_ai.input.messages": "SECRET" } }).end();

        const run = (attributes) => tracer.startSpan("chat", { startTime, attributes });
        const call = { type: "tool_call", id: "call_SECRET", name: "refund", arguments: { order: 7 } };
        const calling = { "gen_ai.output.messages": JSON.stringify([message("assistant", "Refunded.", call)]) };
        const context = {
          "docket.unit": 17,
          "docket.inclusion_probability": 0.25,
          "docket.attribute.language": "en",
          "docket.cost_usd": 0.002,
        };
        run(runOf(shadow.key, "e-1", "candidate", calling)).end(+startTime + 250);
        run(runOf(shadow.key, "e-1", "production", { ...context, "gen_ai.usage.input_tokens": 12 })).end(
          +startTime + 800,
        );
        run(runOf(shadow.key, "e-2", "production", { "docket.input": '{"message": "Hello"}' })).end(+startTime + 5);
        run(runOf(shadow.key, "e-2", "candidate", { "gen_ai.output.messages": undefined }))
          .setStatus({ code: SpanStatusCode.ERROR, message: "Overloaded" })
          .end(+startTime + 5);
      };
      expect([await traced(record, Exporter, compression), await traced(record, Exporter, compression)]).toEqual([
        [],
        [],
      ]);

      const variant = createAssigner(experiment)("a-1").variant.key;
      expect(await exposuresOf(experiment.key)).toEqual([
        { unit: "a-1", variant, attributes: { language: "de" }, off_hash: false, time: startTime },
      ]);
      expect(await pairsOf(shadow.key)).toMatchObject([
        {
          key: "e-1",
          unit: "17",
          state: "reviewable",
          weight: 4,
          attributes: { language: "en" },
          production_latency_ms: 800,
          candidate_latency_ms: 250,
          production_cost_usd: 0.002,
          content: {
            input: [{ role: "user", content: "Où est ma commande ?" }],
            production: { output: "Answer of production" },
            candidate: { output: "Refunded.", toolCalls: [{ name: "refund", arguments: { order: 7 } }] },
          },
        },
        {
          key: "e-2",
          state: "candidate_failed",
          content: { input: { message: "Hello" }, candidate: { error: "Overloaded" } },
        },
      ]);
      expect(await tablesWithSecrets()).toEqual([]);
    },
  );

  test.each([
    ["JSON", JsonExporter],
    ["protobuf", ProtobufExporter],
  ])(
    "in %s, spans that are unsound or outside the safety contract are a partial success, with reasons",
    async (_name, Exporter) => {
      const [{ key: observed }, { key }] = [await launch({ ...AB, traffic: "observed" }), await launch(SHADOW)];
      const allowed = { "docket.input": '{"message": "Hello"}' };
      const answers = await traced((tracer) => {
        const evaluated = (attributes) =>
          tracer.startSpan("request").addEvent("feature_flag.evaluation", attributes).end();
        evaluated(
          evaluation(observed, "a", undefined, {
            "feature_flag.result.value": "control",
            "feature_flag.version": "rev-9",
          }),
        );
        evaluated(evaluation(observed, "b", "control", { "error.type": "provider_not_ready" }));
        evaluated(evaluation(observed, undefined, "control"));
        for (const attributes of [
          runOf(key, "sound", "production", allowed),
          runOf(key, "sound", "candidate", {
            "gen_ai.output.messages": JSON.stringify([message("assistant", "Cut \ud83d")]),
            note: "Cut \ud83d",
          }),
          runOf(key, "e-1", "shadow"),
          runOf(key, "e-2", "production", { "docket.input": '{"address": "SECRET"}' }),
          runOf(key, "e-3", "production", { ...allowed, "docket.flow": "payments" }),
          runOf(key, "e-4", "candidate", { "gen_ai.output.messages": undefined }),
          runOf(key, "e-5", "production"),
          runOf("misspelt", "e-6", "candidate"),
        ])
          tracer.startSpan("chat", { attributes }).end();
      }, Exporter);

      expect(answers).toMatchObject([{ rejectedSpans: 7 }]);
      const reasons = [
        /context.id is required/,
        /docket.side.* must be one of/,
        /not "address"/,
        /flow "payments"/,
        /gen_ai.output.messages is required/,
        /And 2 more/,
      ];
      expect(answers[0].errorMessage.split("\n")).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
      expect(await exposuresOf(observed)).toMatchObject([{ unit: "a", variant: "control" }]);
      expect(await pairsOf(key)).toMatchObject([{ key: "sound" }]);
      expect(await tablesWithSecrets()).toEqual([]);
    },
  );

  test("JSON may hold unknown fields, nested values, and 64-bit integers as numbers or text", async () => {
    const { key } = await launch(OPEN_SHADOW);
    const entriesOf = (fields) => Object.entries(fields).map(([key, value]) => ({ key, value: valueOf(value) }));
    function valueOf(value) {
      if (Array.isArray(value)) return { arrayValue: { values: value.map(valueOf) } };
      if (typeof value === "object") return { kvlistValue: { values: entriesOf(value) } };
      return typeof value === "string" ? { stringValue: value } : { intValue: String(value) };
    }
    const spanOf = (side) => ({
      novelty: true,
      startTimeUnixNano: 1_800_000_000_000_000_000,
      endTimeUnixNano: "1800000000001500000",
      attributes: entriesOf(
        runOf(key, 9007199254740993n, side, { "gen_ai.output.messages": [message("assistant", side)] }),
      ),
    });
    const answer = await post("/api/v1/traces", {
      resourceSpans: [{}, { scopeSpans: [{ spans: [spanOf("production"), spanOf("candidate")] }] }],
    });
    expect(await answer.json()).toEqual({});
    expect(await pairsOf(key)).toMatchObject([
      { key: "9007199254740993", candidate_latency_ms: 1.5, content: { candidate: { output: "candidate" } } },
    ]);
  });

  test("an empty request succeeds, and a refusal comes in the request's type with a status that is not retried", async () => {
    const protobuf = { "content-type": "application/x-protobuf" };
    const cases = [
      [{}, {}, 200, /^{}$/],
      ["", protobuf, 200, /^$/],
      [{ resourceSpans: 1 }, {}, 400, /^{"message":"The body is not OTLP/],
      ["\n\x7f", protobuf, 400, /The body is not OTLP/],
      [gzipSync(Buffer.alloc(21 * 2 ** 20)), { ...protobuf, "content-encoding": "gzip" }, 413, /20 MiB/],
      [Buffer.alloc(5_000_000, "\x10\x01"), protobuf, 413, /fields/],
      [{ resourceSpans: [{ scopeSpans: [{ spans: times(50_001, () => ({})) }] }] }, {}, 413, /50000 spans/],
      ["", { ...protobuf, authorization: "Bearer unknown" }, 401, /unknown or revoked/],
    ];
    for (const [body, headers, status, text] of cases) {
      const answer = await post("/api/v1/traces", body, headers);
      expect([answer.status, answer.headers.get("content-type"), await answer.text()]).toEqual([
        status,
        headers["content-type"] ?? "application/json",
        expect.stringMatching(text),
      ]);
    }
    expect((await post("/api/v1/traces", "", { "content-type": "text/plain" })).status).toBe(415);
  });

  test("the exporter sends its spans again after a fault in the database", async () => {
    const { key } = await launch({ ...AB, traffic: "observed" });
    // A sequence is not rolled back, so only the first write fails.
    await database.query(
      `CREATE SEQUENCE writes; ALTER TABLE live_exposure ADD CONSTRAINT flaky CHECK (nextval('writes') > 1) NOT VALID`,
    );
    onTestFinished(() => database.query("ALTER TABLE live_exposure DROP CONSTRAINT flaky"));
    await traced((tracer) =>
      tracer
        .startSpan("request")
        .addEvent("feature_flag.evaluation", evaluation(key, "a", "control"))
        .end(),
    );

    expect(await exposuresOf(key)).toHaveLength(1);
    expect((await database.query("SELECT last_value::int FROM writes")).rows).toEqual([{ last_value: 2 }]);
  });
});

test("the OpenAPI document needs no token, and real requests and answers fit its schemas", async () => {
  const document = await (await fetch(`${docket.url}/api/v1/openapi.json`)).json();
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(document, "docket");
  const errorsOf = ({ content }, value) => {
    const validate = ajv.getSchema(`docket${Object.values(content)[0].schema.$ref}`);
    return validate(value) ? [] : validate.errors;
  };
  const [{ key }, shadow] = [await launch(AB), await launch(SHADOW)];
  const event = {
    type: "outcome",
    id: "o-1",
    unitType: "account",
    unit: "a",
    name: "resolved",
    time: new Date().toISOString(),
  };

  for (const [path, body, response = 200] of [
    ["/api/v1/assignment"],
    ["/api/v1/me"],
    ["/api/v1/experiments/{key}"],
    ["/api/v1/experiments/{key}/record", undefined, "default"],
    ["/api/v1/events", { events: [event] }],
    ["/api/v1/pairs", { experiment: shadow.key, version: 1, pairs: [{ id: "e", candidate: { output: "Yes" } }] }],
    ["/api/v1/review/claim", { count: 1 }, "default"],
    ["/api/v1/tokens", { name: "Another" }],
    ["/ofrep/v1/evaluate/flags", { context: { targetingKey: "a" } }],
  ]) {
    const operation = document.paths[path][body ? "post" : "get"];
    const answer = await owner.request(`../..${path.replace("{key}", key)}`, body);
    expect(errorsOf(operation.responses[response], await answer.json()), path).toEqual([]);
    if (body) expect(errorsOf(operation.requestBody, body), path).toEqual([]);
  }
  expect(
    errorsOf(document.paths["/api/v1/events"].post.requestBody, { events: [{ ...event, unit: undefined }] }),
  ).not.toEqual([]);
});

describe.skipIf(!hasPython())("the Python example", () => {
  const env = { ...cleanEnv, DOCKET_URL: docket.url, DOCKET_KEY: token, no_proxy: "*" };
  // -S leaves out every installed package.
  const python = (...args) => promisify(execFile)("python3", ["-B", "-S", ...args], { cwd: "examples/python", env });

  test("assigns as the SDK's cases say", async () => {
    const { hashes, assignments } = JSON.parse(readFileSync("sdk/cases.json", "utf8"));
    const { stdout } = await python(
      "-c",
      `import json, buckets
cases = json.load(open("../../sdk/cases.json", encoding="utf-8"))
arms = [buckets.assign(cases["experiments"][c["experiment"]], c["unit"], c.get("attributes", {})) for c in cases["assignments"]]
print(json.dumps([[buckets.murmur3(c["text"], c["seed"]) for c in cases["hashes"]], [arm and arm["key"] for arm in arms]]))`,
    );
    expect(JSON.parse(stdout)).toEqual([hashes.map(({ hash }) => hash), assignments.map(({ variant }) => variant)]);
  });

  test("exposes, records outcomes, forks what the SDK would, and stops the shadow", async () => {
    const [experiment, shadow] = [await launch(AB, AB.key), await launch(SHADOW, SHADOW.key)];
    expect((await python("main.py", "--stop")).stderr).toBe("");

    const exposures = await exposuresOf(AB.key);
    expect(exposures.map(({ variant }) => variant)).toEqual(
      times(200, (i) => createAssigner(experiment)(exposures[i].unit).variant.key),
    );
    const controls = exposures.filter(({ variant }) => variant === "control").map(({ unit }) => unit);
    const outcomes = await rowsOf("SELECT count(*)::int, sum(value) FROM live_outcome WHERE unit LIKE $1", "python-%");
    expect(outcomes).toEqual([{ count: 400, sum: 200 - controls.length }]);

    const pairs = await pairsOf(SHADOW.key);
    const sampled = controls.filter(
      (unit) => sample(shadow, { id: unit.replace("python", "request"), flow: "support" }) === 0.5,
    );
    expect(pairs.map(({ unit }) => unit).sort()).toEqual(sampled.sort());
    expect(pairs[0]).toMatchObject({ state: "reviewable", weight: 2 });
    expect(pairs[0].content.input).toEqual({ message: expect.any(String) });
    expect(await owner.api(`experiments/${SHADOW.key}`)).toMatchObject({
      fork: {
        steps: { forked: pairs.length, unsampled: controls.length - pairs.length },
        stop: { condition: "side_effect" },
      },
    });
  });

  test("serves production while Docket is out of reach", async () => {
    const { stdout } = await python(
      "-c",
      `import socket, docket
closed = socket.socket()
closed.bind(("127.0.0.1", 0))
client = docket.Docket("http://127.0.0.1:%d" % closed.getsockname()[1], "key")
client.record_outcome("account", "a", "resolved")
print(client.refresh(), client.expose("support-ab", "a"), client.flush(), client.dropped)`,
    );
    expect(stdout.trim()).toBe("False None False 0");
  });
});
