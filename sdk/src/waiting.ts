const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;

/** Doubles with each failure, and is spread so that a fleet does not come back all at once. */
export function backOffMs(failures: number): number {
  return (Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** (failures - 1)) * (1 + Math.random())) / 2;
}

/** Keeps a timer from holding its process open, in runtimes where it would. */
export function inBackground<Timer>(timer: Timer): Timer {
  (timer as { unref?: () => void }).unref?.();
  return timer;
}

/** Lets loops and callers wait for a condition on shared state. Whoever changes that state rings. */
export class Bell {
  readonly #listeners = new Set<() => void>();

  ring(): void {
    for (const listener of this.#listeners) listener();
  }

  /** False if the time runs out first. Only a wait that the application asked for keeps its process alive. */
  until(holds: () => boolean, ms: number, waiter: "application" | "background" = "background"): Promise<boolean> {
    if (holds()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const finish = (held: boolean): void => {
        clearTimeout(timer);
        this.#listeners.delete(listener);
        resolve(held);
      };
      const listener = (): void => void (holds() && finish(true));
      const timer = setTimeout(finish, ms, false);
      if (waiter === "background") inBackground(timer);
      this.#listeners.add(listener);
    });
  }
}
