import type { Json } from "./configuration.ts";

export type ToolCall = { name: string; arguments: Json; result?: Json };

/** A tool has no code to run here: whatever the candidate calls, nothing real happens. */
export type Tool = {
  /** A read replays what production got for the same arguments. A mutation is only recorded. */
  kind: "read" | "mutating";
  /** The answer to a mutation, and to a read that production did not make. */
  fixture?: Json | ((args: Json) => Json);
  /** Throws, or returns false, for arguments that the real tool would refuse. A schema's `parse` will do. */
  validate?: (args: Json) => unknown;
};

export type TranscriptEntry = ToolCall & { outcome: "replayed" | "fixture" | "invalid" | "unrecorded" | "refused" };

/** The same text for any order of keys. */
function canonical(value: Json): string {
  return JSON.stringify(value, (_key, inner: Json) =>
    inner && typeof inner === "object" && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([first], [second]) => (first < second ? -1 : 1)))
      : inner,
  );
}

export function copyOf<Value>(value: Value): Value {
  return value === undefined ? value : (JSON.parse(JSON.stringify(value)) as Value);
}

export function createSandbox(
  tools: Record<string, Tool>,
  recorded: ToolCall[],
  signal: AbortSignal,
): { transcript: TranscriptEntry[]; callTool: (name: string, args?: Json) => Promise<Json> } {
  const transcript: TranscriptEntry[] = [];

  async function answer(name: string, args: Json): Promise<Json> {
    signal.throwIfAborted();
    // Written down first, so that a call is on record however it ends.
    const entry: TranscriptEntry = { name, arguments: copyOf(args), outcome: "refused" };
    transcript.push(entry);
    const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
    if (!tool) throw new Error(`There is no tool ${name}.`);

    entry.outcome = "invalid";
    if ((await tool.validate?.(args)) === false) throw new Error(`The arguments of ${name} are not valid.`);

    entry.outcome = "unrecorded";
    const isSame = (call: ToolCall): boolean =>
      call.name === name && canonical(call.arguments) === canonical(entry.arguments);
    const replay =
      tool.kind === "read" ? recorded.find((call) => call.result !== undefined && isSame(call)) : undefined;
    if (!replay && tool.kind === "read" && tool.fixture === undefined)
      throw new Error(`Production did not call ${name} with these arguments, so there is no result to replay.`);

    const result = replay ? replay.result : typeof tool.fixture === "function" ? tool.fixture(args) : tool.fixture;
    Object.assign(entry, { outcome: replay ? "replayed" : "fixture", result: copyOf(result ?? null) });
    return copyOf(result ?? null);
  }

  function callTool(name: string, args: Json = {}): Promise<Json> {
    const result = answer(name, args);
    // A refusal that the candidate does not await must not crash the application.
    result.catch(() => {});
    return result;
  }

  return { transcript, callTool };
}
