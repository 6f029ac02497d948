import type { ReactNode } from "react";
import { type Status, StatusBadge } from "../status";

export function Checklist({ items }: { items: { title: string; message: string; status: Status }[] }): ReactNode {
  return (
    <ul className="divide-y">
      {items.map(({ title, message, status }) => (
        <li key={title} className="px-5 py-3 wrap-anywhere">
          <div className="flex justify-between gap-3">
            <span className="font-medium">{title}</span>
            <StatusBadge status={status} />
          </div>
          <p className="text-muted">{message}</p>
        </li>
      ))}
    </ul>
  );
}
