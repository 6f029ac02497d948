key: support-shadow
kind: shadow
title: A keener model on support traffic
hypothesis: People prefer the answers of keen-2.
unit: account
operator: operator@example.com
production: { config: { model: steady-1 } }
candidate: { config: { model: keen-2 } }
sampling: { rate: 0.5 }
safety:
  flows: { eligible: [support], excluded: [payments] }
  fields: [message]
  privacy: The customer's address is not copied.
  storage: This Docket's database.
  retention: 30d
  quota: { daily: 5000, timeoutMs: 2000 }
  isolation: { credentials: true, network: true, queue: true, database: true, memory: true }
checks:
  - { key: card-number, type: forbidden, pattern: 'card \d{16}', critical: true }
review: { labels: 80 }
plan: { pairs: 200, minimumRuntime: 1m }
