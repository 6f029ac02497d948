import type { ReactNode } from "react";
import type { VersionView } from "@/lib/contracts/version";
import { formatCount, formatTime, plural } from "@/lib/contracts/wording";
import { ActionButton } from "../action-button";
import { JudgingBar } from "../judges/judging-bar";
import { versionApi } from "../paths";
import { Progress } from "../ui/progress";

export type Step = { hint: string; controls?: ReactNode };

/** What a stopped version waits for, and how to stop waiting. */
export function stoppedStep(view: VersionView): Step {
  const { waitsFor, review, judging, whyNot } = view;
  const skip = { path: versionApi(view, "skip-wait"), whyNot: whyNot.skipWait?.message };

  if (waitsFor === "halves")
    return { hint: "Collection has ended. The last pairs are waiting for their other halves." };
  if (waitsFor === "judges" && judging.length > 0) {
    return {
      hint: "The judges are reading every pair, in both orders. They have a day at most.",
      controls: (
        <>
          {judging.map(({ key, ...progress }) => (
            <JudgingBar key={key} name={key} {...progress} />
          ))}
          <ActionButton
            label="End the judging"
            {...skip}
            consequence="The pairs that are left are counted as not judged. The interval stays valid, and may be wider."
          />
        </>
      ),
    };
  }
  // Someone who may yet review is not told that the candidate failed a check.
  if (waitsFor === "triage" && view.failures) {
    return {
      hint: "The record is sealed once the critical failures are triaged, or after a week.",
      controls: (
        <ActionButton
          label="Seal without triage"
          {...skip}
          consequence="The record will recommend an investigation, for good."
        />
      ),
    };
  }
  if (review?.status !== "open")
    return { hint: review?.status === "preparing" ? "Drawing the sample for review…" : "Sealing the record…" };
  return {
    hint: `Reviewers are judging the sample blind. The review closes when they finish, or on ${formatTime(review.deadline)}.`,
    controls: (
      <>
        <Progress label="Pairs reviewed" value={review.reviewed} total={review.pairs} />
        <p>
          {formatCount(review.reviewed)} of {plural(review.pairs, "pair")} reviewed
          {review.reviewed > review.settled &&
            `; ${formatCount(review.reviewed - review.settled)} await a further opinion`}
          .
        </p>
        <ActionButton
          label="Close the review"
          path={versionApi(view, "close-review")}
          whyNot={whyNot.closeReview?.message}
          consequence="The record is sealed on the labels given so far. Fewer labels give a wider interval, or none, and so do pairs left open ahead of them in the queue."
        />
      </>
    ),
  };
}
