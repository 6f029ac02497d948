export const AXIS_TEXT = { fill: "var(--color-muted)", fontSize: 12 };

/** Round ticks that take in every value. */
export function ticksAround(values: number[]): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = (high - low || 1) / 4;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((multiple) => multiple * magnitude >= rough) ?? 10);
  const first = Math.floor(low / step - 0.1);
  return Array.from({ length: Math.ceil(high / step + 0.1) - first + 1 }, (_, index) => (first + index) * step);
}
