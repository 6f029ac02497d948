import type { Json } from "./configuration.ts";
import { copyOf, createSandbox, type Tool, type ToolCall } from "./sandbox.ts";
import { inBackground } from "./waiting.ts";

/** Plain data: it survives any queue. It holds nothing of production's answer but its tools' results. */
export type Job = {
  experiment: string;
  version: number;
  id: string;
  unit?: string | number;
  flow: string;
  input: Json;
  evidence: Json[];
  recorded: ToolCall[];
};

export type Answer = { output: Json; evidence?: Json[]; costUsd?: number; usage?: Record<string, number> };

type Stop = (condition: string, detail?: string) => void;

/** The reason for an abort that is no fault of the candidate. */
export const CUT_OFF = new Error("The shadow has stopped.");

export type Candidate = (
  context: Pick<Job, "input" | "evidence"> & {
    /** The approved configuration of the candidate. */
    config: Record<string, Json>;
    callTool: (name: string, args?: Json) => Promise<Json>;
    /** Aborts at the time limit, and when the shadow stops. */
    signal: AbortSignal;
    /** Reports a stop condition of the version that this job belongs to. */
    stop: Stop;
  },
) => Answer | Promise<Answer>;

export type Run = Partial<Answer> & { status?: string; toolCalls?: ToolCall[]; latencyMs?: number; error?: string };

type Setting = {
  candidate: Candidate;
  tools: Record<string, Tool>;
  config: Record<string, Json>;
  timeoutMs: number;
  stop: Stop;
};

/** `run` settles by the time limit, and never rejects. `ended` settles only when the candidate's own code does. */
export function runCandidate(
  job: Job,
  { candidate, tools, config, timeoutMs, stop }: Setting,
  abort: AbortController,
): { run: Promise<Run>; ended: Promise<unknown> } {
  const { transcript, callTool } = createSandbox(tools, job.recorded, abort.signal);
  const startedAt = performance.now();
  const timer = inBackground(setTimeout(() => abort.abort(), timeoutMs));
  const timedOut = new Promise<Run>((resolve) =>
    abort.signal.addEventListener("abort", () =>
      resolve({ status: abort.signal.reason === CUT_OFF ? "expired" : "timeout" }),
    ),
  );

  async function answer(): Promise<Run> {
    try {
      const { output, evidence, costUsd, usage } = await candidate({
        input: job.input,
        evidence: job.evidence,
        config,
        callTool,
        stop,
        signal: abort.signal,
      });
      if (output === undefined) throw new Error("The candidate returned no output.");
      // An answer that cannot be sent is the candidate's failure, and must not pass for a lost run.
      return copyOf({ output, evidence, costUsd: Number.isFinite(costUsd) ? costUsd : undefined, usage });
    } catch (error) {
      return {
        status: "error",
        error:
          error instanceof Error && typeof error.message === "string"
            ? error.message.slice(0, 1000)
            : "It threw no message.",
      };
    }
  }

  const ended = answer();
  const run = Promise.race([timedOut, ended]).then((result) => {
    clearTimeout(timer);
    return { ...result, toolCalls: [...transcript], latencyMs: performance.now() - startedAt };
  });
  return { run, ended };
}
