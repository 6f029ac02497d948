const RECENT = 20;
const LEAST_GAPS = 3;

/** From the median time between recent verdicts, so that a break does not count. Empty until there are a few. */
export function describePace(times: number[], pairsLeft: number): string {
  const recent = times.slice(-RECENT);
  const gaps = recent
    .slice(1)
    .map((time, index) => time - recent[index]!)
    .sort((first, second) => first - second);
  if (gaps.length < LEAST_GAPS || pairsLeft <= 0) return "";
  const seconds = Math.max(1, Math.round(gaps[gaps.length >> 1]! / 1000));
  return `At ${seconds} s a pair, the rest take about ${Math.ceil((seconds * pairsLeft) / 60)} min.`;
}
