import { abGroups } from "./ab-cells";
import { chanceFrom } from "./chance";
import { lookGroups } from "./look-cells";
import { percentiles } from "./samples";
import { shadowGroups } from "./shadow-cells";

export const GROUPS = [...abGroups, ...lookGroups, ...shadowGroups];
export const MOST_MISSES = 0.06;

const isGiven = (interval) => Boolean(interval) && Number.isFinite(interval.upper - interval.lower);

/** An answer is an interval, several that must all hold, or whether an alarm went off. */
function read(answer, truth) {
  if (typeof answer === "boolean") return { misses: answer, isTooHigh: answer };
  const intervals = [answer].flat();
  const given = intervals.filter(isGiven);
  const [isTooHigh, isTooLow] = [given.some(({ lower }) => lower > truth), given.some(({ upper }) => upper < truth)];
  const last = intervals.at(-1);
  return {
    misses: isTooHigh || isTooLow,
    isTooHigh,
    isTooLow,
    declines: !isGiven(last),
    width: last?.upper - last?.lower,
  };
}

/** Runs a cell from a seed that is its name, so that a longer run begins with the shorter one. */
export function measure(name, cell, runs) {
  const chance = chanceFrom(name);
  const outcomes = Array.from({ length: runs }, () => {
    const { truth, docket, textbook } = cell(chance);
    // Only a status may stand in for an interval.
    if ([docket].flat().some((each) => each && each !== true && !isGiven(each))) throw new Error(`${name} gave NaN.`);
    return { docket: read(docket, truth), textbook: read(textbook, truth) };
  });
  const shareOf = (method, flag) => outcomes.filter((outcome) => outcome[method][flag]).length / runs;
  const widths = outcomes.map(({ docket, textbook }) => docket.width / textbook.width).filter(Number.isFinite);
  return {
    runs,
    docket: shareOf("docket", "misses"),
    worseSide: Math.max(shareOf("docket", "isTooHigh"), shareOf("docket", "isTooLow")),
    declined: shareOf("docket", "declines"),
    textbook: shareOf("textbook", "misses"),
    width: percentiles(widths)(0.5),
  };
}
