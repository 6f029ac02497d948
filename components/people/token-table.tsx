import type { ReactNode } from "react";
import type { TokenView } from "@/lib/contracts/people";
import { formatTime } from "@/lib/contracts/wording";
import { ActionButton } from "../action-button";
import { Table } from "../ui/table";
import { TokenForm } from "./account-forms";

export function TokenTable({
  caption,
  path,
  tokens,
}: {
  caption: string;
  path: string;
  tokens: TokenView[];
}): ReactNode {
  return (
    <>
      {tokens.length > 0 && (
        <Table
          caption={caption}
          columns={["Name", "Created", "Last used", ""]}
          figures={1}
          rows={tokens.map(({ id, name, createdAt, lastUsedAt }) => [
            name,
            formatTime(createdAt),
            lastUsedAt ? formatTime(lastUsedAt) : "Never",
            <ActionButton
              key={id}
              label="Revoke"
              look="quiet"
              method="DELETE"
              path={`${path}/${id}`}
              consequence={`Anything that uses “${name}” stops working at once.`}
            />,
          ])}
        />
      )}
      <div className="p-5 not-first:border-t">
        <TokenForm path={path} />
      </div>
    </>
  );
}
