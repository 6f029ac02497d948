import { bisect, clamp, sum } from "./arithmetic";
import { probit, upperTail } from "./distributions";

/** Stands for "this look cannot stop the test". It spends about 10⁻¹⁵, and keeps every interval finite. */
const HIGHEST_BOUNDARY = 8;

/** Looks that are closer than this in information count as this far apart, so that the grid resolves the step. */
const LEAST_GROWTH = 1.001;
const LEAST_INFORMATION = 1e-6;
const POINTS_PER_DEVIATION = 6;

/** The paths of the score that have crossed no boundary yet, as masses on a grid. */
type Paths = { score: number; mass: number }[];

/** What one side may have spent of a two-sided α: the O'Brien–Fleming-like function of Lan and DeMets. */
export function alphaSpent(information: number, alpha: number): number {
  return 2 * upperTail(-probit(alpha / 4) / Math.sqrt(Math.min(1, information)));
}

/** Moves the paths on by a normal step, and keeps those within ±`limit`, weighted by Simpson's rule. */
function advance(paths: Paths, step: number, limit: number, resolution: number): Paths {
  const intervals = 2 * Math.ceil(clamp((POINTS_PER_DEVIATION * limit) / resolution, 16, 1000));
  const width = (2 * limit) / intervals;
  return Array.from({ length: intervals + 1 }, (_, index) => {
    const score = index * width - limit;
    const density = sum(paths, (path) => path.mass * Math.exp(-(((score - path.score) / step) ** 2) / 2));
    const weight = index === 0 || index === intervals ? 1 : 2 + 2 * (index % 2);
    return { score, mass: (density * weight * width) / (3 * step * Math.sqrt(2 * Math.PI)) };
  });
}

/**
 * The critical value of each look, from its information: the share of the planned units that it has. A later look
 * never changes an earlier one. With `spendsRest`, the last look spends all the α that is left, as a plan's last does.
 */
export function spendingBoundaries(information: number[], alpha: number, spendsRest: boolean = false): number[] {
  const times: number[] = [];
  for (const time of information) times.push(Math.max(time, (times.at(-1) ?? LEAST_INFORMATION) * LEAST_GROWTH));
  const steps = times.map((time, look) => Math.sqrt(time - (times[look - 1] ?? 0)));

  let paths: Paths = [{ score: 0, mass: 1 }];
  let spent = 0;
  return times.map((time, look) => {
    const [step, nextStep] = [steps[look]!, steps[look + 1]];
    const crossing = (z: number): number =>
      sum(paths, ({ score, mass }) => mass * upperTail((z * Math.sqrt(time) - score) / step));
    const allowed = alphaSpent(spendsRest && nextStep === undefined ? 1 : information[look]!, alpha) - spent;
    const boundary = bisect(HIGHEST_BOUNDARY, 0, (z) => crossing(z) <= allowed);

    spent += crossing(boundary);
    if (nextStep) paths = advance(paths, step, boundary * Math.sqrt(time), Math.min(step, nextStep));
    return boundary;
  });
}

/**
 * The critical value of the asymptotic confidence sequence of Waudby-Smith et al., tightest near the planned size.
 * It holds however often, and for whatever reason, the data is looked at.
 */
export function sequenceBoundary(information: number, alpha: number): number {
  const tuning = -2 * Math.log(alpha);
  const u = information * (tuning + Math.log(1 + tuning));
  return Math.min(HIGHEST_BOUNDARY, Math.sqrt((1 + 1 / u) * Math.log((1 + u) / alpha ** 2)));
}
