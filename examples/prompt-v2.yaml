# An A/B test for prompt-v2.csv, whose rows are simulated.
key: prompt-v2
kind: ab
title: Shorter support prompt
hypothesis: Prompt v2 raises the share of accounts whose case is resolved.
traffic: imported
unit: account
variants:
  - { key: control, config: { prompt: v1 } }
  - { key: treatment, config: { prompt: v2 } }
metrics:
  - { key: resolution, role: primary, type: proportion, event: resolved, better: higher }
  - { key: escalation, role: guardrail, type: proportion, event: escalated, better: lower, margin: 0.05 }
  - { key: cost_per_resolved_case, role: secondary, type: ratio, event: cost_usd, per: resolved, better: lower }
segments:
  - { attribute: language, values: [en, de, ja] }
plan: { baseline: 0.6, minimumEffect: 0.09 }
