/** Tells the application of a problem. It never throws, whatever the application's handler does. */
export type Report = (what: string, cause?: unknown) => void;

const QUIET_MS = 60_000;

/** An outage must not flood the application's log. */
function warnSparingly(): (error: Error, what: string) => void {
  const lastWarned = new Map<string, number>();
  return (error, what) => {
    if (Date.now() - (lastWarned.get(what) ?? -Infinity) < QUIET_MS) return;
    lastWarned.set(what, Date.now());
    console.warn(`docket-sdk: ${error.message}`);
  };
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
function explain(cause: unknown): string {
  if (!(cause instanceof Error)) return String(cause);
  return cause.cause ? `${cause.message}: ${explain(cause.cause)}` : cause.message;
}

export function createReport(onError?: (error: Error) => unknown): Report {
  const warn = warnSparingly();
  const tell = async (what: string, cause: unknown): Promise<unknown> => {
    const error = new Error(cause === undefined ? `${what}.` : `${what}: ${explain(cause)}`, { cause });
    return onError ? onError(error) : warn(error, what);
  };
  return (what, cause) => void tell(what, cause).catch(() => {});
}
