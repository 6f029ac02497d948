import fc from "fast-check";
import { afterEach, describe, expect, test } from "vitest";
import { changePolicy } from "@/lib/accounts/workspace";
import { rewriteDraft } from "@/lib/contracts/draft-text";
import { Role } from "@/lib/contracts/people";
import { Refusal } from "@/lib/contracts/refusal";
import { db } from "@/lib/platform/database";
import { abDefinition, shadowDefinition } from "@/test/definitions";
import { approved, approver, draft, owner, person, refusal, submitted } from "@/test/workspace";
import { archiveVersion } from "../lifecycle/archive-version";
import { findVersion } from "../lifecycle/find-version";
import { launchVersion } from "../lifecycle/launch-version";
import { stopVersion } from "../lifecycle/stop-version";
import { approveVersion } from "./approve-version";
import { readVersion } from "./read-version";
import { requestChanges, withdrawVersion } from "./return-to-draft";
import { saveDraft } from "./save-draft";
import { submitVersion } from "./submit-version";

const approve = (actor, version) => approveVersion(actor, version, { digest: version.digest, acknowledge: true });
const succeeds = (work) =>
  work.then(
    () => true,
    (error) => (expect(error).toBeInstanceOf(Refusal), false),
  );

afterEach(() => changePolicy(null, { solo: false, approvalsRequired: 1 }));

describe("changing any field after approval lapses it", () => {
  const rule = [{ attribute: "plan", in: ["pro"] }];
  const common = {
    title: "T",
    hypothesis: "H",
    owner: "a@example.com",
    operator: "a@example.com",
    traffic: "observed",
    unit: "user",
    eligibility: rule,
    segments: [{ attribute: "plan", values: ["pro"] }],
  };
  const edits = {
    ab: {
      ...common,
      ramp: [{ enrol: 1 }],
      ...{ "variants.0.key": "c", "variants.0.weight": 2, "variants.1.config": { prompt: "p" } },
      ...Object.fromEntries(
        Object.entries({
          key: "k",
          title: "T",
          class: "safety",
          role: "secondary",
          type: "mean",
          event: "e",
          window: "1d",
          exclude: rule,
          unit: "user",
          better: "lower",
          above: 1,
          margin: 0.1,
          relativeMargin: 0.1,
          abort: true,
          baseline: 0.2,
          sd: 1,
        }).map(([field, value]) => [`metrics.0.${field}`, value]),
      ),
      ...{
        "plan.baseline": 0.4,
        "plan.minimumEffect": 0.2,
        "plan.units": 9,
        "plan.alpha": 0.1,
        "plan.power": 0.9,
        "plan.unitsPerDay": 9,
        "plan.looks": 2,
        "plan.minimumRuntime": "9d",
        "plan.lateness": "1h",
      },
    },
    shadow: {
      ...common,
      ...{ "production.config.model": "x", "candidate.config.model": "x", judges: [{ key: "j", source: "imported" }] },
      ...{
        "review.source": "imported",
        "review.labels": 99,
        "review.secondReviewShare": 1,
        "review.deadline": "1d",
        "review.rubric": "R",
      },
      ...{ "plan.alpha": 0.1, "plan.power": 0.9, "plan.pairs": 99, "plan.expectedPreference": 0.9 },
      ...{
        "policy.preferenceLowerBound": 0.4,
        "policy.maxErrorRate": 0.1,
        "policy.maxP95LatencyIncrease": 0.1,
        "policy.maxCostRatio": 2,
        "policy.requireCurrentJudge": true,
      },
    },
  };

  test.each([
    ["ab", abDefinition],
    ["shadow", shadowDefinition],
  ])("%s, from the form and from a file", async (kind, define) => {
    for (const [field, value] of Object.entries(edits[kind])) {
      for (const route of ["form", "file"]) {
        const version = await approved(define());
        const path = field.split(".").map((step) => (/^\d$/.test(step) ? Number(step) : step));
        const source = rewriteDraft(version.source, [[path, value]]);
        const edited = await saveDraft(owner, { source, revision: route === "form" ? version.revision : undefined });

        expect(edited, `${field} by ${route}`).toMatchObject({ state: "draft", approverIds: [] });
        expect(edited.digest).not.toBe(version.digest);
      }
    }
  });

  test("but the same file again does not, and autosave is refused", async () => {
    const version = await approved(abDefinition());
    const changed = rewriteDraft(version.source, [[["title"], "Typed by accident"]]);

    expect(await saveDraft(owner, { source: `# Reworded\n${version.source}` })).toMatchObject({ state: "approved" });
    await expect(
      saveDraft(owner, { source: changed, revision: version.revision, autosave: true }),
    ).rejects.toMatchObject(refusal("no-longer-draft"));
  });
});

test("an edit after one of two approvals means that both are needed again", async () => {
  await changePolicy(null, { approvalsRequired: 2 });
  const [definition, second] = [abDefinition(), await person("approver")];
  const first = await submitted(definition);
  expect((await approve(approver, first)).state).toBe("in_review");
  await expect(approve(approver, first)).rejects.toMatchObject(refusal("already-approved"));

  const edited = await submitted({ ...definition, title: "Edited" });
  await changePolicy(null, { approvalsRequired: 1 });
  expect((await approve(second, edited)).state).toBe("in_review");
  expect((await approve(approver, edited)).state).toBe("approved");
});

test("warnings must be acknowledged, and the approval keeps which", async () => {
  const version = await submitted(abDefinition({ unit: "message" }));
  await expect(approveVersion(approver, version, { digest: version.digest, acknowledge: false })).rejects.toMatchObject(
    refusal("warnings-unacknowledged"),
  );
  await approve(approver, version);
  expect(await db.approval.findMany({ where: { versionId: version.id } })).toMatchObject([
    { acknowledged: ["message-level"] },
  ]);
});

test("every set of roles, as author or not, under each policy: no hidden bypass, and the page says the same", async () => {
  const roleSets = Array.from({ length: 2 ** Role.options.length - 1 }, (_, bits) =>
    Role.options.filter((_role, i) => (bits + 1) & (1 << i)),
  );
  for (const solo of [false, true]) {
    await changePolicy(null, { solo });
    for (const roles of roleSets) {
      for (const isAuthor of [false, true]) {
        const actor = await person(...roles);
        // An author who has since lost the owner role is an author still.
        const version = await submitVersion(
          owner,
          await draft(abDefinition(), isAuthor ? { ...actor, roles: ["owner"] } : owner),
        );
        const isAllowed = roles.includes("approver") && (solo || !isAuthor);
        const situation = JSON.stringify({ solo, roles, isAuthor });

        if (roles.join() !== "reviewer")
          expect((await readVersion(actor, version)).whyNot.approve === null, situation).toBe(isAllowed);
        expect(await succeeds(launchVersion(actor, version)), situation).toBe(false);
        expect(await succeeds(approve(actor, version)), situation).toBe(isAllowed);
      }
    }
  }
});

test("an approval that races an edit never lands on the edited text", async () => {
  for (let race = 0; race < 10; race++) {
    const definition = abDefinition();
    const version = await submitted(definition);
    await Promise.all([succeeds(approve(approver, version)), draft({ ...definition, title: "Edited" })]);
    expect(await findVersion(db, version)).toMatchObject({ state: "draft", approverIds: [] });
  }
});

test("random actions by random people never reach running without valid approvals of the running digest", async () => {
  const cast = [
    owner,
    approver,
    await person("approver"),
    await person("owner", "approver"),
    await person(...Role.options),
    await person("admin", "viewer"),
  ];
  const step = fc.record({
    who: fc.nat(cast.length - 1),
    choice: fc.nat(2),
    act: fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom("submit", "approve", "approve", "launch") },
      {
        weight: 3,
        arbitrary: fc.constantFrom(
          "edit",
          "edit",
          "approveStale",
          "withdraw",
          "requestChanges",
          "stop",
          "archive",
          "policy",
        ),
      },
    ),
  });
  let launches = 0;

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 60 }), async (steps) => {
      const definition = abDefinition();
      const ref = { key: definition.key };
      // An account of what should hold, kept from the calls that succeeded and from nothing in the database.
      let workspace = await changePolicy(null, { solo: false, approvalsRequired: 1 });
      let model = {
        number: 1,
        digest: (await draft(definition)).digest,
        editors: new Set([owner.id]),
        signers: new Set(),
        policy: workspace,
      };
      const digests = [model.digest];

      const sign = async (actor, digest) => {
        await approveVersion(actor, ref, { digest, acknowledge: true });
        if (digest === model.digest && actor.roles.includes("approver")) model.signers.add(actor.id);
      };
      const acts = {
        async edit(actor, choice) {
          const { number, digest } = await draft({ ...definition, title: `Title ${choice}` }, actor);
          if (number === model.number && digest === model.digest) return;
          const editors = new Set([...(number === model.number ? model.editors : []), actor.id]);
          model = { ...model, number, digest, editors, signers: new Set() };
          digests.push(digest);
        },
        submit: (actor) =>
          submitVersion(actor, ref).then(() => (model = { ...model, signers: new Set(), policy: workspace })),
        approve: (actor) => sign(actor, model.digest),
        approveStale: (actor, choice) => sign(actor, digests[choice % digests.length]),
        withdraw: (actor) => withdrawVersion(actor, ref).then(() => model.signers.clear()),
        requestChanges: (actor) => requestChanges(actor, ref, "Please.").then(() => model.signers.clear()),
        stop: (actor) => stopVersion(actor, ref),
        archive: (actor) => archiveVersion(actor, ref),
        policy: async (actor, choice) =>
          (workspace = await changePolicy(actor, { solo: choice === 0, approvalsRequired: choice || 1 })),
        async launch(actor) {
          const { digest } = await launchVersion(actor, ref);
          const valid = [...model.signers].filter((id) => model.policy.solo || !model.editors.has(id));
          expect(digest).toBe(model.digest);
          expect(valid.length).toBeGreaterThanOrEqual(model.policy.approvalsRequired);
          launches++;
        },
      };
      for (const { who, act, choice } of steps) await succeeds(acts[act](cast[who], choice));
    }),
    { numRuns: 40 },
  );
  expect(launches).toBeGreaterThan(20);
});
