import type { ReactNode } from "react";
import type { VersionAction, VersionView } from "@/lib/contracts/version";
import { formatList, plural } from "@/lib/contracts/wording";
import { ActionButton } from "../action-button";
import { recordPage, versionApi } from "../paths";
import { ButtonLink } from "../ui/button";
import { Card } from "../ui/card";
import { ApproveForm } from "./approve-form";
import { type Step, stoppedStep } from "./stopped-step";

function stepOf(view: VersionView): Step {
  const { experiment, version, digest, warnings, whyNot, approvers, record } = view;
  const action = (name: VersionAction, route: string): { path: string; whyNot?: string } => ({
    path: versionApi(view, route),
    whyNot: whyNot[name]?.message,
  });
  const stepBack = (
    <>
      {!whyNot.requestChanges && whyNot.approve?.code !== "own-version" && (
        <ActionButton
          label="Request changes"
          {...action("requestChanges", "request-changes")}
          consequence="The version returns to draft, and any approvals lapse."
          commentLabel="What should change?"
        />
      )}
      {!whyNot.withdraw && (
        <ActionButton
          label="Withdraw"
          look="quiet"
          {...action("withdraw", "withdraw")}
          consequence="The version returns to draft, and any approvals lapse."
        />
      )}
    </>
  );

  switch (view.state) {
    case "draft": {
      const errors =
        view.errors.length > 0 ? `Fix the plan’s ${plural(view.errors.length, "error")} first.` : undefined;
      const submit = action("submit", "submit");
      return {
        hint: "Submit the plan when it is ready to be signed.",
        controls: (
          <ActionButton label="Submit for approval" look="primary" {...submit} whyNot={submit.whyNot ?? errors} />
        ),
      };
    }
    case "in_review": {
      const unread = view.source === null ? "Read the configurations before you sign them." : undefined;
      const why = whyNot.approve?.message ?? unread;
      return {
        hint: `${approvers.length} of ${plural(view.approvalsRequired, "approval")} given${approvers.length > 0 ? `, by ${formatList(approvers)}` : ""}.`,
        controls: (
          <>
            {why ? (
              <ActionButton label="Approve" look="primary" path="" whyNot={why} />
            ) : (
              <ApproveForm {...{ experiment, version, digest, warnings }} />
            )}
            {stepBack}
          </>
        ),
      };
    }
    case "approved":
      return {
        hint: `Approved by ${formatList(approvers)}. Launching freezes the definition.`,
        controls: (
          <>
            <ActionButton label="Launch" look="primary" {...action("launch", "launch")} />
            {stepBack}
          </>
        ),
      };
    case "running":
      if (view.live || view.fork) {
        const serving =
          view.definition.traffic === "assigned"
            ? "Every unit gets production again."
            : "Turn the flag off in your own system too.";
        const consequence = `${view.fork ? "No further request is copied." : serving} The final record is sealed on the data so far, is marked as stopped early, and cannot recommend shipping. Nothing is deleted.`;
        return {
          hint: `Nothing to do: ${view.fork ? "collection ends, and the review opens," : "the test takes its looks, and ends,"} by itself.`,
          controls: (
            <>
              {!whyNot.kill && (
                <ActionButton label="Kill" look="danger" {...action("kill", "kill")} consequence={consequence} />
              )}
              <ActionButton label="Stop early" {...action("stop", "stop")} consequence={consequence} />
            </>
          ),
        };
      }
      return {
        hint: "Import all the data, then stop. No result is shown before the record is sealed.",
        controls: (
          <>
            <ActionButton
              label="Stop"
              look="primary"
              {...action("stop", "stop")}
              consequence={`${view.imports.some(({ withdrawn }) => !withdrawn) ? "" : "Nothing has been imported. "}No file can be added or withdrawn afterwards, and the data is analysed once.`}
            />
            {!whyNot.kill && (
              <ActionButton
                label="Kill"
                look="danger"
                {...action("kill", "kill")}
                consequence="Collection ends at once, whatever is missing. Nothing is deleted."
              />
            )}
          </>
        ),
      };
    case "stopped":
      return stoppedStep(view);
    default:
      return {
        hint: record?.summary ?? "This version was archived without a record.",
        controls: record && (
          <ButtonLink look="primary" href={recordPage(record.digest)}>
            Read the record
          </ButtonLink>
        ),
      };
  }
}

export function NextStep({ view }: { view: VersionView }): ReactNode {
  const { hint, controls } = stepOf(view);
  return (
    <Card title={view.record ? "Result" : "Next step"} hint={hint}>
      <div className="flex flex-col gap-3">
        {controls}
        {!view.whyNot.archive && (
          <ActionButton
            label="Archive"
            look="quiet"
            path={versionApi(view, "archive")}
            consequence={
              view.record
                ? "The version leaves the list. Its record stays."
                : "The version ends here, without a record. This cannot be undone."
            }
          />
        )}
      </div>
    </Card>
  );
}
