"use client";

import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { callApi } from "../api";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { useIsInteractive } from "../ui/form";
import { ErrorNotice } from "../ui/notice";

/** Unlike an `ActionButton`, it leaves the page, which is about to be gone. */
export function RemoveMonitorButton({ monitorKey }: { monitorKey: string }): ReactNode {
  const router = useRouter();
  const [isAsking, setAsking] = useState(false);
  const removal = useMutation({
    mutationFn: () => callApi(`monitors/${monitorKey}`, undefined, "DELETE"),
    onSuccess: () => router.replace("/monitors"),
  });
  return (
    <>
      <Button look="danger" disabled={!useIsInteractive()} onClick={() => setAsking(true)}>
        Remove
      </Button>
      <Dialog
        title="Remove the monitor"
        description="Its chart and its alerts go with it. The events and the audit log stay."
        open={isAsking}
        onClose={() => setAsking(false)}
      >
        <ErrorNotice error={removal.error} />
        <div className="mt-4 flex justify-end gap-2">
          <Button onClick={() => setAsking(false)}>Cancel</Button>
          <Button look="danger" busy={removal.isPending || removal.isSuccess} onClick={() => removal.mutate()}>
            Remove
          </Button>
        </div>
      </Dialog>
    </>
  );
}
