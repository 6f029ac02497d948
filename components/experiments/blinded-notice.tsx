import type { ReactNode } from "react";
import type { VersionView } from "@/lib/contracts/version";
import { ActionButton } from "../action-button";
import { versionApi } from "../paths";
import { Notice } from "../ui/notice";

export function BlindedNotice({ view }: { view: VersionView }): ReactNode {
  return (
    <Notice tone="accent">
      <p>
        You may review this experiment’s pairs, so its configurations and comments are hidden until that review is
        sealed.
      </p>
      {!view.whyNot.reveal && (
        <div className="mt-2 flex">
          <ActionButton
            label="Show the configurations"
            path={versionApi(view, "reveal")}
            consequence="You will no longer be a blind reviewer of this experiment. This cannot be undone."
          />
        </div>
      )}
    </Notice>
  );
}
