import type { ReactNode } from "react";
import { type Connection, PROVIDER_NAMES } from "@/lib/contracts/judge";
import { formatList } from "@/lib/contracts/wording";
import { ActionButton } from "../action-button";
import { Card } from "../ui/card";
import { ConnectionButton } from "./connection-form";

export function ConnectionsCard({ connections }: { connections: (Connection & { hasKey: boolean })[] }): ReactNode {
  return (
    <Card flush title="Model connections" hint="The models that a judge may use." aside={<ConnectionButton />}>
      <ul className="divide-y">
        {connections.map(({ hasKey, ...connection }) => (
          <li key={connection.key} className="flex flex-wrap items-center gap-x-2 px-5 py-3">
            <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
              <p className="font-medium">
                {connection.key}: {formatList(connection.models.map(({ id }) => id))}
              </p>
              <p className="text-muted text-[13px]">
                {PROVIDER_NAMES[connection.provider]} · {connection.baseUrl} · {hasKey ? "key stored" : "no key"}
              </p>
            </div>
            <ConnectionButton connection={connection} />
            <ActionButton
              label="Remove"
              look="quiet"
              method="DELETE"
              path={`connections/${connection.key}`}
              consequence="Its key is erased, and any judge that uses it pauses."
            />
          </li>
        ))}
        {connections.length === 0 && (
          <li className="text-muted px-5 py-4">None yet. Until there is one, judges’ verdicts come from files.</li>
        )}
      </ul>
    </Card>
  );
}
