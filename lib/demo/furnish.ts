import { stringify } from "yaml";
import { addPerson, listPeople } from "@/lib/accounts/people";
import { ImportOptions } from "@/lib/contracts/imports";
import { type Actor, demoEmail, Role } from "@/lib/contracts/people";
import type { SealedRecord } from "@/lib/contracts/record";
import type { Choice, ReviewItem } from "@/lib/contracts/review";
import { db } from "@/lib/platform/database";
import { approveVersion } from "@/lib/stages/experiments/approve-version";
import { noteReading } from "@/lib/stages/experiments/compare-version";
import { requestChanges } from "@/lib/stages/experiments/return-to-draft";
import { saveDraft } from "@/lib/stages/experiments/save-draft";
import { submitVersion } from "@/lib/stages/experiments/submit-version";
import { importFile } from "@/lib/stages/ingest/import-file";
import { launchVersion } from "@/lib/stages/lifecycle/launch-version";
import { stopVersion } from "@/lib/stages/lifecycle/stop-version";
import { readRecordDocument } from "@/lib/stages/results/read-record";
import { recordDecision } from "@/lib/stages/results/record-decision";
import { claimItems } from "@/lib/stages/review/claim-items";
import { listQueues } from "@/lib/stages/review/open-queues";
import { storeVerdict } from "@/lib/stages/review/store-verdict";
import { advanceVersion } from "@/lib/worker/advance-version";
import { type Scenario, SCENARIOS } from "./scenarios";
import { Chance, simulateAccounts, simulatePairs } from "./simulate";

type Cast = Record<Role, Actor> & { panel: Actor[] };

async function assembleCast(): Promise<Cast> {
  const people = await listPeople(null);
  const person = async (email: string, name: string, role: Role): Promise<Actor> =>
    people.find((each) => each.email === email) ?? addPerson(null, { email, name, roles: [role] });

  const byRole = await Promise.all(
    Role.options.map(async (role) => [role, await person(demoEmail(role), `Demo ${role}`, role)]),
  );
  const panel = await Promise.all(
    [1, 2, 3].map((seat) => person(`simulated-${seat}@demo.example`, `Simulated reviewer ${seat}`, "reviewer")),
  );
  return { ...(Object.fromEntries(byRole) as Record<Role, Actor>), panel };
}

/** Each member in turn judges all that they can of the newest queue, short of `leave` pairs. */
async function review(panel: Actor[], judge: (item: ReviewItem) => Choice, leave: number): Promise<void> {
  for (const reviewer of panel) {
    for (;;) {
      const { id: queue, waiting } = (await listQueues(reviewer)).at(-1)!;
      const { items } = await claimItems(reviewer, { queue, count: Math.min(20, Math.max(0, waiting - leave)) });
      if (items.length === 0) break;
      for (const item of items) await storeVerdict(reviewer, { id: item.id, choice: judge(item) });
    }
  }
}

async function play(
  { definition, sentBack, data, keepRunning, decision }: Scenario,
  cast: Cast,
  chance: Chance,
  now: Date,
): Promise<void> {
  const { owner, approver } = cast;
  const ref = { key: definition.key };
  if (sentBack) {
    await saveDraft(owner, { source: stringify({ ...definition, ...sentBack.fields }) });
    await noteReading(approver, ref, (await submitVersion(owner, ref)).revision);
    await requestChanges(approver, ref, sentBack.comment);
  }
  await saveDraft(owner, { source: stringify(definition) });
  const { id, digest } = await submitVersion(owner, ref);
  if (!data) return;
  await approveVersion(approver, ref, { digest, acknowledge: true });
  await launchVersion(owner, ref);

  const { lines, reviewer } =
    "arms" in data
      ? { lines: simulateAccounts(chance, data.arms, data.accounts, now), reviewer: null }
      : simulatePairs(chance, data.qualities, data.pairs, now);
  await importFile(
    owner,
    ref,
    [[...lines].join("")],
    ImportOptions.parse({ file: reviewer ? "simulated-pairs.jsonl" : "simulated-accounts.csv" }),
  );
  if (keepRunning) return;
  await stopVersion(owner, ref);
  await advanceVersion(id);

  if (reviewer && "leaveToReview" in data) {
    await review(cast.panel, reviewer, data.leaveToReview);
    await advanceVersion(id);
  }
  if (decision) {
    const { seal } = JSON.parse(await readRecordDocument(approver, ref)) as SealedRecord;
    await recordDecision(approver, ref.key, { ...decision, digest: seal.digest });
  }
}

/** Plays each scenario that is not there yet through the same use cases that people call. */
export async function furnishDemo(report: (progress: string) => void, now: Date = new Date()): Promise<void> {
  const cast = await assembleCast();
  for (const [index, scenario] of SCENARIOS.entries()) {
    if (await db.experiment.findUnique({ where: { key: scenario.definition.key } })) continue;
    report(`Simulating ${index + 1} of ${SCENARIOS.length}: ${scenario.definition.key}`);
    await play(scenario, cast, new Chance(index + 11), now);
  }
}
