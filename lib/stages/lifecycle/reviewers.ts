import { usesReviewQueue } from "@/lib/contracts/definition";
import type { Actor, Role } from "@/lib/contracts/people";
import { conflict, type Reason } from "@/lib/contracts/refusal";
import type { Version } from "@/lib/contracts/version";
import type { Transaction } from "@/lib/platform/database";
import { mayReview } from "@/lib/rules/permissions";
import { including } from "./change-version";

async function reviewerIdsOf(tx: Transaction, version: Version): Promise<string[]> {
  const { definition } = version;
  const seat = { ...version, reviewers: (definition.kind === "shadow" && definition.review.reviewers) || [] };
  const people = await tx.user.findMany({
    where: { deactivatedAt: null },
    select: { id: true, email: true, roles: true },
  });
  return people.filter((person) => mayReview({ ...person, roles: person.roles as Role[] }, seat)).map(({ id }) => id);
}

/** The position of the first item that nobody has seen, or that needs another opinion which someone can still give. */
export async function firstUnsettled(tx: Transaction, version: Version, queueId: string): Promise<number | undefined> {
  const [item] = await tx.$queryRaw<{ position: number }[]>`
    SELECT position FROM review_item WHERE queue_id = ${queueId}::uuid AND NOT resolved
      AND (reviewer_ids || skipper_ids = '{}' OR NOT (reviewer_ids || skipper_ids) @> ${await reviewerIdsOf(tx, version)}::uuid[])
    ORDER BY position LIMIT 1`;
  return item?.position;
}

export async function whyNobodyToReview(tx: Transaction, version: Version): Promise<Reason | null> {
  if (!usesReviewQueue(version.definition) || (await reviewerIdsOf(tx, version)).length > 0) return null;
  const why =
    "Nobody would be left to review: reviewers must not have edited, approved or imported for this experiment.";
  const named = version.definition.review.reviewers ? ", or check the addresses in review.reviewers" : "";
  return conflict("nobody-to-review", `${why} Ask an admin to add a reviewer${named}.`);
}

/** Takes someone who has seen which side is which out of the review, for good. */
export async function markInsider(tx: Transaction, version: Version, actor: Actor): Promise<Version> {
  const insiderIds = including(version.insiderIds, actor);
  await tx.experiment.update({ where: { key: version.key }, data: { insiderIds } });
  return { ...version, insiderIds };
}
