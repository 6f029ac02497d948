key: support-ab
kind: ab
title: A keener model for support
hypothesis: keen-2 resolves more accounts' cases, and leaks no more.
unit: account
variants:
  - { key: control, config: { model: steady-1 } }
  - { key: treatment, config: { model: keen-2 } }
metrics:
  - { key: resolved, role: primary, type: proportion, event: resolved, window: 1m, better: higher }
  - { key: leaks, role: guardrail, type: proportion, event: leak, window: 1m, better: lower, margin: 0.05, abort: true }
plan: { units: 500, minimumEffect: 0.15, looks: 1, minimumRuntime: 1m, lateness: 1m }
