"use client";

import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { buttonClass } from "./button";

type Props = {
  title: string;
  description: string;
  open: boolean;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
};

export function Dialog({ title, description, open, onClose, wide, children }: Props): ReactNode {
  return (
    <Radix.Root open={open} onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="bg-scrim fixed inset-0 z-20 grid place-items-center overflow-y-auto p-4">
          <Radix.Content
            className={`bg-surface relative w-full min-w-0 rounded-xl border p-6 shadow-xl ${wide ? "max-w-2xl" : "max-w-lg"}`}
          >
            <Radix.Title className="pe-8 text-lg font-semibold">{title}</Radix.Title>
            <Radix.Description className="text-muted mt-1 mb-4">{description}</Radix.Description>
            {children}
            <Radix.Close aria-label="Close" className={buttonClass("quiet", "absolute end-3 top-4")}>
              <X />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
