import pLimit from "p-limit";

/** The work was not begun, and may be sent again shortly. */
export class Overloaded extends Error {}

export type Throttle = <Result>(weight: number, work: () => Promise<Result>) => Promise<Result>;

/** Runs `concurrency` pieces of work at a time, and turns new work away while over `capacity` in weight is unfinished. */
export function createThrottle(concurrency: number, capacity: number): Throttle {
  const limit = pLimit(concurrency);
  let unfinished = 0;
  return async (weight, work) => {
    if (unfinished >= capacity) throw new Overloaded("Docket is busy, and stored none of this. Send it again shortly.");
    unfinished += weight;
    try {
      return await limit(work);
    } finally {
      unfinished -= weight;
    }
  };
}
