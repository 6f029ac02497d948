let count = 0;

export const abDefinition = (changes = {}) => ({
  key: `ab-${++count}`,
  kind: "ab",
  title: "Shorter prompt",
  hypothesis: "A shorter prompt resolves more cases.",
  traffic: "imported",
  unit: "account",
  variants: [{ key: "control" }, { key: "treatment" }],
  metrics: [{ key: "resolved", role: "primary", type: "proportion", event: "resolved", better: "higher" }],
  plan: { baseline: 0.5, minimumEffect: 0.1 },
  ...changes,
});

export const shadowDefinition = (changes = {}) => ({
  key: `shadow-${++count}`,
  kind: "shadow",
  title: "Next model",
  hypothesis: "People prefer the next model.",
  traffic: "imported",
  unit: "thread",
  production: { config: { model: "alpha-1" } },
  candidate: { config: { model: "beta-2" } },
  ...changes,
  review: { repeatShare: 0, ...(changes.review ?? { labels: 60, secondReviewShare: 0 }) },
});

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));
export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** `size` units an arm, of which exactly the given share are resolved. */
export const unitRows = (size, rates = { control: 0.5, treatment: 0.7 }, extra = () => ({})) =>
  Object.entries(rates).flatMap(([variant, rate]) =>
    times(size, (i) => ({ unit: `${variant}-${i}`, variant, resolved: i % 100 < rate * 100, ...extra(i, variant) })),
  );

/** Pairs whose texts say which side they are, so that a scripted reviewer can choose one. */
export const pairRows = (size, extra = () => ({})) =>
  times(size, (i) => ({
    id: `pair-${i}`,
    input: `Question ${i}`,
    production: { output: `Old answer ${i}` },
    candidate: { output: `New answer ${i}` },
    ...extra(i),
  }));

export const chooseCandidate = (item) => (item.left.output.startsWith("New") ? "left" : "right");
export const chooseProduction = (item) => (item.left.output.startsWith("New") ? "right" : "left");
