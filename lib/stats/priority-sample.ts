/** Sequential Poisson sampling (Ohlsson): each pair has a permanent uniform draw and a size. */
export type Ticket = { uniform: number; size: number };

export function priorityKey({ uniform, size }: Ticket): number {
  return uniform / size;
}

export function inPriorityOrder<Entry extends Ticket>(tickets: Entry[]): Entry[] {
  return tickets.toSorted((first, second) => priorityKey(first) - priorityKey(second));
}

/** `firstLeftOut` is the smallest key outside the sample. Without one, everything was sampled. */
export function inclusionProbability({ size }: Ticket, firstLeftOut: Ticket | undefined): number {
  return firstLeftOut ? Math.min(1, size * priorityKey(firstLeftOut)) : 1;
}
