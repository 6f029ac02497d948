import { attributesOf } from "@/lib/contracts/definition";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { formatCount, formatList, formatValue } from "@/lib/contracts/wording";
import { MIN_LABELS } from "@/lib/stats/preference";
import { compileCheck } from "../answer-checks";
import { pairClassesOf } from "../pair-classes";
import { leastPairs, plannedLabels, sizeReview } from "../shadow-planning";
import { checkFork } from "./check-fork";
import { error, type Issues, warning } from "./issues";

function* checkAnswerChecks({ checks = [] }: ShadowDefinition): Issues {
  for (const [index, check] of checks.entries()) {
    try {
      compileCheck(check);
    } catch (cause) {
      const [field, fix] =
        "pattern" in check
          ? ["pattern", "Use RE2 syntax, which has no look-around or back-reference."]
          : ["schema", "Use JSON Schema 2020-12 or draft 7, with no outside reference."];
      yield error(
        "broken-check",
        `checks[${index}].${field}`,
        `The check ${check.key} cannot run: ${(cause as Error).message}.`,
        fix,
      );
    }
  }
}

function* checkPairClasses(definition: ShadowDefinition): Issues {
  const classes = pairClassesOf(definition);
  const oversampled = (definition.review.oversample ?? []).map((rule): [string, string[]] => [rule.attribute, rule.in]);
  for (const [attribute, values] of [...attributesOf(definition), ...oversampled]) {
    const known = attribute.startsWith("pair.") ? (classes[attribute] ?? []) : values;
    const stray = values.find((value) => !known.includes(value));
    const fix = `Use ${formatList(known.length > 0 ? known : Object.keys(classes), "disjunction")}.`;
    if (stray) yield error("no-such-class", "segments", `No pair can have ${attribute} = ${stray}.`, fix);
  }
}

export function* checkShadow(definition: ShadowDefinition): Issues {
  yield* checkFork(definition);
  yield* checkAnswerChecks(definition);
  yield* checkPairClasses(definition);

  const { review, policy, plan, judges } = definition;
  const usesQueue = review.source === "queue";
  const labels = plannedLabels(definition);
  const sizing = sizeReview(definition);

  if (usesQueue && review.labels < MIN_LABELS) {
    yield error(
      "cannot-pass",
      "review.labels",
      `Under ${MIN_LABELS} labels give no interval, so the preference cannot pass.`,
      `Plan at least ${MIN_LABELS}.`,
    );
  } else if (sizing && sizing.needed > labels) {
    const why = `Showing the expected preference takes about ${formatCount(sizing.needed)} labels. The planned ${formatCount(labels)} give only a ${formatValue(sizing.powerAt(labels), "share")} chance, unless a judge helps.`;
    yield warning(
      "underpowered:preference",
      "review.labels",
      why,
      "Plan more pairs and labels, or ask only for “not much worse” with a lower bound.",
    );
  } else if (!sizing && plan.expectedPreference !== undefined) {
    const why = "The preference that you expect is not above the bound that it must clear.";
    yield error(
      "cannot-pass",
      "plan.expectedPreference",
      why,
      "To ask only for “not much worse”, lower policy.preferenceLowerBound.",
    );
  }

  if (review.looks && review.looks > 1 && (!usesQueue || labels / review.looks < MIN_LABELS)) {
    yield error(
      "too-many-looks",
      "review.looks",
      `Each look needs ${MIN_LABELS} labels from the queue.`,
      "Plan fewer looks, or more labels.",
    );
  }

  for (const [boundary, least] of Object.entries(leastPairs(definition))) {
    if (plan.pairs !== undefined && plan.pairs < least) {
      const why = `With ${formatCount(plan.pairs)} pairs, ${boundary} cannot pass even if the candidate is flawless.`;
      yield error("cannot-pass", `policy.${boundary}`, why, `Plan at least ${formatCount(least)} pairs.`);
    }
  }
  if (policy.requireCurrentJudge && judges.length === 0) {
    yield error(
      "no-judge",
      "judges",
      "The policy requires a current judge and names none.",
      "Add one, or drop the requirement.",
    );
  }
}
