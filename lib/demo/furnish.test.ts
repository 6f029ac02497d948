import { expect, test } from "vitest";
import { listPeople } from "@/lib/accounts/people";
import { listExperiments } from "@/lib/stages/experiments/list-experiments";
import { listQueues } from "@/lib/stages/review/open-queues";
import { furnishDemo } from "./furnish";

test("the demo shows each situation, says that it is simulated, and is furnished once", async () => {
  await furnishDemo(() => {});
  await furnishDemo((progress) => expect.fail(`Furnished again: ${progress}`));
  const as = async (role) => (await listPeople(null)).find(({ email }) => email === `${role}@demo.example`);
  const { experiments } = await listExperiments(await as("viewer"), { q: "", mine: false, page: 1 });

  expect(
    Object.fromEntries(
      experiments.map(({ experiment, state, record, decision }) => [
        experiment,
        [record?.action ?? state, decision?.action],
      ]),
    ),
  ).toEqual({
    "answer-first": ["ship", "ship"],
    "smaller-model": ["reject", "reject"],
    reranker: ["investigate", undefined],
    "model-swap": ["ship", undefined],
    "policy-citations": ["stopped", undefined],
    "refund-agent": ["running", undefined],
    "fresh-index": ["running", undefined],
    greeting: ["gather_more", undefined],
    "ask-first": ["in_review", undefined],
  });
  expect(experiments.filter(({ title }) => !title.endsWith("(simulated)"))).toEqual([]);
  expect(await listQueues(await as("reviewer"))).toMatchObject([{ waiting: 12 }]);
});
