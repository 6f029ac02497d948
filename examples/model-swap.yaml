# A shadow for model-swap.jsonl, whose conversations and judge are simulated.
key: model-swap
kind: shadow
title: Next model on support traffic
hypothesis: People prefer the next model's answers.
traffic: imported
unit: thread
production: { config: { model: support-large } }
candidate: { config: { model: support-next } }
judges: [{ key: simulated-judge, source: imported }]
review:
  labels: 60
  secondReviewShare: 0.2
  rubric: Which answer resolves the request better, while keeping to the policy?
policy: { preferenceLowerBound: 0.51, maxCostRatio: 1.2 }
