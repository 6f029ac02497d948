import type { Evaluation, EvaluationContext } from "@/lib/contracts/ofrep";
import type { Actor, IngestKey } from "@/lib/contracts/people";
import { Key } from "@/lib/contracts/primitives";
import { notFound, Refusal } from "@/lib/contracts/refusal";
import { db } from "@/lib/platform/database";
import { type Attributes, createAssigner } from "@/sdk/src/assign";
import type { Experiment } from "@/sdk/src/configuration";
import { readAssignment } from "./read-assignment";

let lastRead: { tag: string; experiments: Experiment[] } | undefined;

/** The tag is checked on every call, so a kill holds from the next evaluation. */
async function runningExperiments(caller: Actor | IngestKey): Promise<Experiment[]> {
  // Whether a person may see a configuration is only decided when it is read in full.
  const known = "ingestKey" in caller ? lastRead : undefined;
  const { tag, configuration } = await readAssignment(caller, known?.tag, () => false);
  if (!configuration) return known!.experiments;
  lastRead = {
    tag,
    experiments: configuration.experiments.toSorted((first, second) => first.key.localeCompare(second.key)),
  };
  return lastRead.experiments;
}

function evaluate(experiment: Experiment, { targetingKey, ...fields }: EvaluationContext): Evaluation {
  const attributes = Object.fromEntries(Object.entries(fields).filter(([, value]) => typeof value !== "object"));
  const { reason, variant } = createAssigner(experiment)(targetingKey, attributes as Attributes);
  const { key, version, unit } = experiment;
  const metadata = { assignment: reason, version: String(version), unit };
  return variant
    ? { key, reason: "SPLIT", variant: variant.key, value: variant.config, metadata }
    : { key, reason: "DISABLED", metadata };
}

/** What the SDK would assign in each running test. It records no exposure. */
export async function evaluateFlags(caller: Actor | IngestKey, context: EvaluationContext): Promise<Evaluation[]> {
  return (await runningExperiments(caller)).map((experiment) => evaluate(experiment, context));
}

export async function evaluateFlag(
  caller: Actor | IngestKey,
  key: string,
  context: EvaluationContext,
): Promise<Evaluation> {
  const experiment = (await runningExperiments(caller)).find((running) => running.key === key);
  if (experiment) return evaluate(experiment, context);
  // Code that asks before a launch or after a kill has made no mistake, unlike code that misspells the key.
  if (Key.safeParse(key).success && (await db.experiment.count({ where: { key } })) > 0)
    return { key, reason: "DISABLED", metadata: { assignment: "not_running" } };
  throw new Refusal(notFound("no-such-experiment", `There is no experiment ${key}.`));
}
