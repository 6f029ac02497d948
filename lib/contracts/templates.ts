import { stringify } from "yaml";

type Template = {
  name: string;
  purpose: string;
  hypothesis: string;
  configs: [current: object, changed: object];
  /** What this kind of change is most likely to break. */
  guardrail: object;
};

export const TEMPLATES: Record<string, Template> = {
  "prompt-change": {
    name: "Prompt change",
    purpose: "New wording or instructions, on the same model.",
    hypothesis: "The new prompt serves users better than the current one.",
    configs: [{ prompt: "Paste the current prompt." }, { prompt: "Paste the new prompt." }],
    guardrail: { use: "policy_incidents", role: "guardrail", margin: 0.01, baseline: 0.005 },
  },
  "model-swap": {
    name: "Model swap",
    purpose: "Another model or provider, with the same prompt.",
    hypothesis: "The next model serves users better than the current one.",
    configs: [{ model: "current" }, { model: "next" }],
    guardrail: { use: "p95_latency", role: "guardrail", relativeMargin: 0.1 },
  },
  "retrieval-change": {
    name: "Retrieval change",
    purpose: "A new index, embedding or reranker.",
    hypothesis: "The new retriever finds better evidence, and so serves users better.",
    configs: [{ index: "current" }, { index: "next" }],
    guardrail: { use: "recontact", role: "guardrail", margin: 0.03, baseline: 0.1 },
  },
  "tool-change": {
    name: "Tool change",
    purpose: "A tool added, removed or redefined.",
    hypothesis: "The new tool lets the assistant finish more tasks.",
    configs: [{ tools: ["search"] }, { tools: ["search", "new_tool"] }],
    guardrail: { use: "pii_incidents", role: "guardrail", margin: 0.01, baseline: 0.002 },
  },
};

export function templateSource(
  { name, hypothesis, configs, guardrail }: Template,
  kind: "ab" | "shadow",
  key: string,
): string {
  const plan =
    kind === "ab"
      ? {
          unit: "account",
          variants: [
            { key: "control", config: configs[0] },
            { key: "treatment", config: configs[1] },
          ],
          metrics: [
            { use: "resolution", role: "primary" },
            { use: "escalation", role: "guardrail", margin: 0.02, baseline: 0.08 },
            guardrail,
            { use: "cost_per_resolved_case", role: "secondary" },
          ],
          plan: { baseline: 0.6, minimumEffect: 0.03 },
        }
      : {
          unit: "thread",
          production: { config: configs[0] },
          candidate: { config: configs[1] },
          review: { labels: 300, secondReviewShare: 0.2, rubric: "Which answer serves the user better?" },
          plan: { expectedPreference: 0.6 },
          policy: { preferenceLowerBound: 0.51 },
        };
  return stringify({ key, kind, title: name, hypothesis, traffic: "imported", ...plan });
}
