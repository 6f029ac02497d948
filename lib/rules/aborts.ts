import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { AbortReading } from "@/lib/contracts/ab-record";
import type { Metric } from "@/lib/contracts/metric";
import { logAbortThreshold, logEvidenceOfHarm } from "@/lib/stats/abort";

/** One abort rule for each treatment. `incidents` counts each arm's units with an incident. */
export function readAbortRule({ variants, metrics }: AbDefinition, rule: Metric, incidents: number[]): AbortReading[] {
  const [control, ...treatments] = variants;
  const logThreshold = logAbortThreshold(metrics.filter(({ abort }) => abort).length * treatments.length);
  return treatments.map(({ key, weight }, index) => {
    const pair = { variant: incidents[index + 1]!, control: incidents[0]! };
    const logEvidence = logEvidenceOfHarm(pair, weight / (weight + control!.weight), rule.toleratedRatio);
    return { metric: rule.key, variant: key, incidents: pair, logEvidence, logThreshold };
  });
}

export function hasFired({ logEvidence, logThreshold }: AbortReading): boolean {
  return logEvidence >= logThreshold;
}
