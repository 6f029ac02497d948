"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import type { Connection } from "@/lib/contracts/judge";
import { callApi, useChange } from "../api";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Input, Select, Textarea } from "../ui/field";
import { Form, useIsInteractive } from "../ui/form";
import { ErrorNotice, Notice } from "../ui/notice";

type Props = {
  baseline: string;
  prompt: string;
  connections: Pick<Connection, "key" | "models">[];
  isRunning: boolean;
};

export function TrialForm({ baseline, prompt, connections, isRunning }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const router = useRouter();
  useEffect(() => {
    const timer = isRunning ? setInterval(() => router.refresh(), 1500) : undefined;
    return () => clearInterval(timer);
  }, [isRunning, router]);

  const models = connections.flatMap(({ key, models }) => models.map(({ id }) => ({ connection: key, model: id })));
  const trial = useChange(({ choice, prompt, maxSpendUsd }: Record<string, string>) =>
    callApi("trials", { baseline, ...models[Number(choice)], prompt, maxSpendUsd: Number(maxSpendUsd) }).then(() =>
      setOpen(false),
    ),
  );
  return (
    <>
      <Button disabled={!useIsInteractive()} onClick={() => setOpen(true)}>
        Try another judge
      </Button>
      <Dialog
        wide
        title="Try another judge"
        description="Up to 1,000 labelled pairs are sent to the model, blind and in both orders."
        open={isOpen}
        onClose={() => setOpen(false)}
      >
        {models.length === 0 ? (
          <Notice>An admin must first add a model connection, under Admin.</Notice>
        ) : (
          <Form onSubmit={(fields) => trial.mutate(fields)}>
            <div className="grid gap-3 sm:grid-cols-[2fr_1fr]">
              <Select
                label="Model"
                name="choice"
                options={Object.fromEntries(
                  models.map(({ connection, model }, index) => [index, `${model} at ${connection}`]),
                )}
              />
              <Input
                label="Spend at most ($)"
                name="maxSpendUsd"
                type="number"
                min={0.01}
                max={100}
                step="any"
                defaultValue={5}
                required
              />
            </div>
            <Textarea
              label="Prompt"
              name="prompt"
              rows={8}
              defaultValue={prompt}
              required
              hint="The rubric and the form of the reply are added to it."
            />
            <ErrorNotice error={trial.error} />
            <Button type="submit" look="primary" busy={trial.isPending}>
              Start the trial
            </Button>
          </Form>
        )}
      </Dialog>
    </>
  );
}
