import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function NotFound(): ReactNode {
  return (
    <div className="mx-auto max-w-xl p-8">
      <Empty heading="h1" title="There is nothing at this address" action={<ButtonLink href="/">Go home</ButtonLink>}>
        Check the link for a missing or mistyped part.
      </Empty>
    </div>
  );
}
