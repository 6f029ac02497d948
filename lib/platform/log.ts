import pino from "pino";

/** JSON lines on stderr; stdout is kept for what a command was asked to print. */
export const log = pino(
  {
    level: process.env.DOCKET_LOG_LEVEL ?? "info",
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    // A database error's other fields can quote the row, and so a pair's text.
    serializers: { err: (error: Error) => error.stack ?? String(error) },
  },
  process.stderr,
);
