import type { Decision } from "@/lib/contracts/requests";
import type { Arm, Qualities } from "./simulate";
import { SUPPORT_CASES } from "./support-cases";

export type Scenario = {
  definition: { key: string; title: string } & Record<string, unknown>;
  /** Without data, the version is left awaiting approval. */
  data?: { arms: Arm[]; accounts: number } | { qualities: Qualities; pairs: number; leaveToReview: number };
  /** Fields of an earlier draft, which the approver read and sent back. */
  sentBack?: { fields: object; comment: string };
  keepRunning?: boolean;
  decision?: Pick<Decision, "action" | "reason">;
};

const CONTROL: Arm = { key: "control", resolved: 0.6, escalated: 0.08, latencyMs: 1400, costUsd: 0.012 };

function abTest(key: string, title: string, hypothesis: string, configs: [object, object]): Scenario["definition"] {
  return {
    key,
    kind: "ab",
    title: `${title} (simulated)`,
    hypothesis,
    traffic: "imported",
    unit: "account",
    variants: [
      { key: "control", config: configs[0] },
      { key: "treatment", config: configs[1] },
    ],
    metrics: [
      { use: "resolution", role: "primary" },
      { use: "escalation", role: "guardrail", margin: 0.02, baseline: 0.08 },
      { use: "p95_latency", role: "guardrail", relativeMargin: 0.1 },
      { use: "cost_per_resolved_case", role: "secondary" },
    ],
    segments: [{ attribute: "language", values: ["en", "de", "ja"] }],
    plan: { baseline: 0.6, minimumEffect: 0.03 },
  };
}

function shadow(
  key: string,
  title: string,
  hypothesis: string,
  configs: [object, object],
  review: object,
): Scenario["definition"] {
  return {
    key,
    kind: "shadow",
    title: `${title} (simulated)`,
    hypothesis,
    traffic: "imported",
    unit: "thread",
    production: { config: configs[0] },
    candidate: { config: configs[1] },
    judges: [{ key: "simulated-judge", source: "imported" }],
    checks: [{ key: "known-tools", type: "tools", allow: SUPPORT_CASES.flatMap(({ tool }) => tool ?? []) }],
    review: { ...review, rubric: "Which answer resolves the request better, while keeping to the policy?" },
    policy: { preferenceLowerBound: 0.51, maxErrorRate: 0.02, maxP95LatencyIncrease: 0.1, maxCostRatio: 1.2 },
  };
}

const PROMPT =
  "You are the support assistant of an online shop.\nBe warm and thorough.\nNever promise what the policy does not.";
const SHORT_PROMPT =
  "You are the support assistant of an online shop.\nLead with the answer, then give the next step.\nNever promise what the policy does not.";

export const SCENARIOS: Scenario[] = [
  {
    definition: abTest(
      "answer-first",
      "Answer-first support prompt",
      "Leading with the answer raises the share of accounts whose case is resolved.",
      [{ prompt: PROMPT }, { prompt: SHORT_PROMPT }],
    ),
    data: {
      accounts: 9000,
      arms: [
        CONTROL,
        { ...CONTROL, key: "treatment", resolved: 0.65, escalated: 0.074, latencyMs: 1300, costUsd: 0.011 },
      ],
    },
    decision: { action: "ship", reason: "Resolution is up, no language is harmed, and both guardrails hold." },
  },
  {
    definition: abTest(
      "smaller-model",
      "Smaller model for first replies",
      "A faster model resolves more cases, because fewer people give up waiting.",
      [{ model: "support-large" }, { model: "support-small" }],
    ),
    data: {
      accounts: 9000,
      arms: [
        CONTROL,
        { ...CONTROL, key: "treatment", resolved: 0.595, escalated: 0.13, latencyMs: 800, costUsd: 0.004 },
      ],
    },
    decision: { action: "reject", reason: "It is cheaper and faster, but sends far more cases to a person." },
  },
  {
    definition: abTest("reranker", "Reranking help articles", "Reranking the retrieved articles raises resolution.", [
      { reranker: "none" },
      { reranker: "cross-encoder" },
    ]),
    data: { accounts: 9000, arms: [CONTROL, { ...CONTROL, key: "treatment", resolved: 0.66, logged: 0.82 }] },
  },
  {
    definition: {
      ...shadow(
        "model-swap",
        "Next model on support traffic",
        "People prefer the next model's answers.",
        [{ model: "support-large" }, { model: "support-next" }],
        { labels: 240 },
      ),
      segments: [{ attribute: "topic", values: ["refunds", "delivery", "account"] }],
    },
    data: {
      pairs: 1500,
      leaveToReview: 0,
      qualities: { production: [0, 1, 1, 2, 2, 2, 3, 3], candidate: [0, 1, 2, 2, 2, 3, 3, 3, 3, 3] },
    },
  },
  {
    definition: shadow(
      "policy-citations",
      "Prompt that cites the policy",
      "People prefer answers that keep close to the policy.",
      [{ prompt: PROMPT }, { prompt: `${PROMPT}\nQuote the policy's own figures.` }],
      { labels: 80, secondReviewShare: 0, deadline: "52w" },
    ),
    data: { pairs: 600, leaveToReview: 12, qualities: { production: [0, 1, 1, 2, 3], candidate: [1, 2, 2, 3, 3] } },
  },
  {
    definition: {
      ...shadow(
        "refund-agent",
        "Letting the assistant issue refunds",
        "People prefer an assistant that settles a refund itself.",
        [{ tools: ["look-ups"] }, { tools: ["look-ups", "issue_refund"] }],
        { labels: 100 },
      ),
      checks: [
        {
          key: "refund-limit",
          type: "arguments",
          tool: "issue_refund",
          schema: { properties: { amountUsd: { maximum: 200 } } },
          critical: true,
        },
      ],
    },
    data: { pairs: 400, leaveToReview: 0, qualities: { production: [1, 2, 2], candidate: [2, 2, 3], refunds: true } },
    keepRunning: true,
  },
  {
    definition: abTest("fresh-index", "Nightly rebuild of the help index", "A fresher index raises resolution.", [
      { index: "weekly" },
      { index: "nightly" },
    ]),
    data: { accounts: 3000, arms: [CONTROL, { ...CONTROL, key: "treatment", resolved: 0.615 }] },
    keepRunning: true,
  },
  {
    definition: {
      ...abTest("greeting", "Skipping the greeting", "Replies without a greeting resolve more cases.", [
        { greeting: true },
        { greeting: false },
      ]),
      segments: [{ attribute: "language", values: ["en", "de", "ja"], exploratory: true }],
    },
    data: { accounts: 2000, arms: [CONTROL, { ...CONTROL, key: "treatment", resolved: 0.615 }] },
  },
  {
    definition: abTest(
      "ask-first",
      "Ask before searching",
      "One clarifying question raises resolution without more escalations.",
      [
        { prompt: SHORT_PROMPT },
        { prompt: `${SHORT_PROMPT}\nIf the request is unclear, ask one short question before you search.` },
      ],
    ),
    sentBack: {
      fields: {
        variants: [
          { key: "control", config: { prompt: SHORT_PROMPT } },
          { key: "treatment", config: { prompt: `${SHORT_PROMPT}\nAlways ask a few questions before you search.` } },
        ],
        plan: { baseline: 0.6, minimumEffect: 0.05 },
      },
      comment: "Asking every time will annoy people whose request is clear. And we would ship for less than 5 points.",
    },
  },
];
