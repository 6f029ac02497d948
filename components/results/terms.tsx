import type { ReactNode } from "react";
import type { Definition } from "@/lib/contracts/definition";
import { Card } from "../ui/card";

const COMMON = {
  Interval: "The range of true values that the data allows. A 95% interval misses the truth in about 1 test of 20.",
  Boundary: "A line drawn before the test ran. An interval passes only if all of it is on the good side.",
  Unsettled: "The interval crosses its boundary, or there is none. That is not a pass, and not a proof of harm.",
  Segment: "A part of the traffic, such as one language. A pre-registered one can block shipping.",
  Exploratory: "Looked at for ideas only. Among many comparisons, some stand out by chance.",
  p95: "The value that 95 of 100 requests stay under. p50 is the middle one.",
  Override: "A decision to ship although the record does not recommend it.",
  Digest: "A fingerprint of a document. Changing one character changes it.",
};

const OF_KIND: Record<Definition["kind"], Record<string, string>> = {
  ab: {
    Unit: "What was assigned at random, such as an account. Each counts once, however much it did.",
    Arm: "One group of units. The control gets today’s system, and a treatment gets the change.",
    "Points (pts)": "The plain difference between two percentages: from 60% to 62% is 2 points, or 3.3% relative.",
    Primary: "The one metric that the change set out to move.",
    Guardrail: "A metric that must not get worse by more than its margin, whatever else improves.",
    "Sample ratio": "Whether the arms have the planned sizes. If not, units were lost and the comparison is unfair.",
    Look: "A planned reading of the results. Early ones need stronger evidence, so that looking often misleads nobody.",
    CUPED: "An adjustment for how each unit behaved before the test. It narrows the interval without biasing it.",
  },
  shadow: {
    Pair: "Production’s answer and the candidate’s to one request. Users saw only production’s.",
    Preference: "How often people would choose the candidate’s answer, with a tie as half. 50% is no preference.",
    Label: "A person’s verdict on a pair. A random sample of labels stands for all the pairs.",
    Judge: "A model that compares the answers. The labels correct its bias, and it never decides alone.",
    Calibration: "How well a judge matches recent labels. Kappa is that match beyond chance: 0 is none, 1 is perfect.",
    "Share of traffic": "A count weighted by how many requests each sampled pair stands for.",
    "Critical failure": "Something that the candidate must never do. One confirmed case blocks shipping.",
  },
};

export function Terms({ kind }: { kind: Definition["kind"] }): ReactNode {
  const terms = Object.entries({ ...COMMON, ...OF_KIND[kind] }).sort(([one], [other]) =>
    one.localeCompare(other, "en"),
  );
  return (
    <div id="terms" className="scroll-mt-4">
      <Card title="Terms">
        <dl className="gap-8 text-[0.8125rem] md:columns-2 print:columns-2">
          {terms.map(([term, meaning]) => (
            <div key={term} className="mb-2 break-inside-avoid">
              <dt className="inline font-medium">{term}.</dt> <dd className="text-muted inline">{meaning}</dd>
            </div>
          ))}
        </dl>
      </Card>
    </div>
  );
}
