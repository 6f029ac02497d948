// The launcher and the routes are bundled apart.
const shared = globalThis as { docketShutdown?: { hasBegun: boolean } };

/** Lets a request that is being held open answer, so that it does not hold up the server's stop. */
export const shutdown = (shared.docketShutdown ??= { hasBegun: false });
