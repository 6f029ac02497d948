import type { Decision } from "@/lib/contracts/requests";

/** The chance of each outcome for one account. */
export type Rates = { resolved: number; pii_incident: number };

export type LiveScenario = {
  definition: { key: string } & Record<string, unknown>;
  treatment: Rates;
  /** The traffic comes in `rounds` that end now, and the worker looks after each. */
  traffic: { rounds: number; round: string; accountsPerRound: number };
  decision?: Pick<Decision, "action" | "reason">;
};

export const CONTROL_RATES: Rates = { resolved: 0.6, pii_incident: 0.004 };

function liveTest(
  key: string,
  title: string,
  hypothesis: string,
  configs: [object, object],
): LiveScenario["definition"] {
  return {
    key,
    kind: "ab",
    title: `${title} (simulated)`,
    hypothesis,
    unit: "account",
    variants: [
      { key: "control", config: configs[0] },
      { key: "treatment", config: configs[1] },
    ],
    ramp: [{ enrol: 0.1, hold: "1d" }, { enrol: 0.5, hold: "1d" }, { enrol: 1 }],
    metrics: [
      { use: "resolution", role: "primary", window: "1d" },
      { use: "pii_incidents", role: "guardrail", window: "1d", margin: 0.015, baseline: 0.004, abort: true },
    ],
    plan: { baseline: 0.6, minimumEffect: 0.05 },
  };
}

export const LIVE_SCENARIOS: LiveScenario[] = [
  {
    definition: liveTest(
      "order-lookup",
      "Look up the order before answering",
      "With the order at hand, more cases are resolved.",
      [{ tools: ["search"] }, { tools: ["search", "find_order"] }],
    ),
    treatment: { resolved: 0.66, pii_incident: 0.004 },
    traffic: { rounds: 12, round: "1d", accountsPerRound: 360 },
    decision: { action: "ship", reason: "The gain crossed its boundary after a full week, and the guardrail holds." },
  },
  {
    definition: liveTest(
      "account-memory",
      "Remember earlier conversations",
      "Users who need not repeat themselves get further.",
      [{ memory: "none" }, { memory: "account" }],
    ),
    treatment: { resolved: 0.62, pii_incident: 0.09 },
    traffic: { rounds: 4, round: "2h", accountsPerRound: 1500 },
  },
  {
    definition: liveTest("next-step", "End each answer with a next step", "A clear next step resolves more cases.", [
      { prompt: "Answer the question." },
      { prompt: "Answer the question, then say what to do next." },
    ]),
    treatment: { resolved: 0.63, pii_incident: 0.004 },
    traffic: { rounds: 9, round: "1d", accountsPerRound: 285 },
  },
];
