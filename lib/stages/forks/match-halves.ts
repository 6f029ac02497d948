import type { Side } from "@/lib/contracts/imports";
import type { Joined } from "./join-halves";
import type { Half, HalfBody } from "./read-halves";

/** A half that Docket has. Its `body` is null once it is part of a pair. */
export type Known = Pick<Half, "key" | "side" | "fingerprints"> & {
  corrupted: boolean;
  receivedAt: Date;
  body: HalfBody | null;
};

export type Outcome = "accepted" | "duplicate" | { reason: string };

/** Matches arriving halves with those that are known, on the evaluation id alone, and notes what must be written. */
export class Matcher {
  readonly fresh: (Half & Known)[] = [];
  readonly joined: Joined[] = [];
  readonly corrupted = new Set<string>();
  /** A pair whose halves name different units. */
  mismatch: string | undefined;
  begun = 0;
  private readonly byKey = new Map<string, Known[]>();

  /** `whyNoMore` says why no further pair may begin, once `begun` have in this batch. */
  constructor(
    known: Known[],
    private readonly now: Date,
    private readonly whyNoMore: (begun: number) => string | undefined,
  ) {
    for (const half of known) this.byKey.set(half.key, [...(this.byKey.get(half.key) ?? []), half]);
  }

  take(halves: Half[], isCollecting: boolean): Outcome {
    const { key } = halves[0]!;
    const known = this.byKey.get(key) ?? [];
    const isWaiting = known.some(({ body }) => body);

    const clash = halves.flatMap(({ fingerprints }) =>
      Object.keys(fingerprints).filter((field) =>
        known.some((other) => (other.fingerprints[field] ?? fingerprints[field]) !== fingerprints[field]),
      ),
    );
    if (clash.length > 0) {
      // Once collection has ended, a whole pair is part of a frozen population.
      if (!isCollecting && !isWaiting) return { reason: `id is known with another ${clash[0]}.` };
      if (!known.some(({ corrupted }) => corrupted)) this.corrupted.add(key);
      for (const half of known) half.corrupted = true;
      // The same side again is an id used twice. Only the other side can have run for someone else.
      if (clash.includes("unit") && !halves.some(({ side }) => known.some((other) => other.side === side)))
        this.mismatch = key;
      return { reason: `id is known with another ${clash[0]}, so the pair counts as corrupted.` };
    }

    const arrived = halves.filter(({ side }) => !known.some((other) => other.side === side));
    if (arrived.length === 0) return "duplicate";
    const whyNot =
      known.length === 0 ? this.whyNoMore(this.begun) : !isWaiting && "This half came after its pair had expired.";
    if (whyNot) return { reason: whyNot };

    const corrupted = known.some((half) => half.corrupted);
    const fresh = arrived.map((half) => ({ ...half, corrupted, receivedAt: this.now }));
    const all = [...known, ...fresh];
    if (all.length === 2 && all.every(({ body }) => body?.context.input === undefined))
      return { reason: "input is required in one of the halves." };

    this.begun += Number(known.length === 0);
    this.fresh.push(...fresh);
    this.byKey.set(key, all);
    if (all.length === 2) this.join(all);
    return "accepted";
  }

  private join(halves: Known[]): void {
    const { key, corrupted, receivedAt } = halves[0]!;
    const bodyOf = (wanted: Side): HalfBody | undefined =>
      halves.find(({ side }) => side === wanted)?.body ?? undefined;
    this.joined.push({ key, corrupted, receivedAt, production: bodyOf("production"), candidate: bodyOf("candidate") });
    for (const half of halves) half.body = null;
  }
}
