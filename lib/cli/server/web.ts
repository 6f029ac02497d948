import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { conflict, Refusal } from "@/lib/contracts/refusal";
import { settings } from "@/lib/platform/settings";
import { shutdown } from "@/lib/platform/shutdown";
import { PACKAGE_ROOT } from "./installation";

const UPLOAD_PATIENCE_MS = 3_600_000;
const SHUTDOWN_PATIENCE_MS = 10_000;

export type WebServer = { url: string; serve: (dev: boolean) => Promise<void>; close: () => Promise<void> };

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1|\[::1\])$/.test(host);
}

/** Nothing in a page, and so nothing in a model's answer, can run a script of its own or load from elsewhere. */
function protect(request: IncomingMessage, response: ServerResponse, dev: boolean): void {
  const scripts = `'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`;
  const policy = `default-src 'self'; script-src ${scripts}; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'`;
  // Next.js reads the nonce from the request, and puts it on its own scripts.
  request.headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("referrer-policy", "same-origin");
  if (/^\/(api|ofrep)\//.test(request.url ?? "")) response.setHeader("cache-control", "no-store");
}

async function consoleHandler(server: Server, dev: boolean): Promise<RequestListener> {
  const { DOCKET_PUBLIC_URL, DOCKET_DEMO } = settings();
  Object.assign(process.env, {
    NEXTAUTH_URL: DOCKET_PUBLIC_URL,
    NEXT_TELEMETRY_DISABLED: "1",
    NODE_ENV: dev ? "development" : "production",
  });
  const { default: next } = await import("next");
  const app = next({ dir: PACKAGE_ROOT, dev, httpServer: server, port: (server.address() as AddressInfo).port });
  await app.prepare();
  const handle = app.getRequestHandler();

  return (request, response) => {
    // A proxy or a rebound DNS name would bring the demo's one-click sign-in to other people.
    if (
      DOCKET_DEMO &&
      (!isLoopback(request.headers.host?.replace(/:\d+$/, "") ?? "") || request.headers["x-forwarded-for"])
    ) {
      return void response.writeHead(403).end("The demo answers on loopback only.");
    }
    // For coming back to this page after signing in.
    request.headers["x-docket-path"] = request.url;
    protect(request, response, dev);
    void handle(request, response);
  };
}

/** Takes the port first, so that a busy one is reported before anything else starts. Answers 503 until `serve`. */
export async function listen(host: string, port: number): Promise<WebServer> {
  let handler: RequestListener = (_request, response) =>
    void response.writeHead(503, { "retry-after": "1" }).end("Docket is starting.");
  const server = createServer({ requestTimeout: UPLOAD_PATIENCE_MS }, (request, response) =>
    handler(request, response),
  );
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE"
      ? new Refusal(conflict("port-in-use", `Port ${port} is in use. Choose another with --port.`))
      : error;
  });

  const name = ["0.0.0.0", "::"].includes(host) ? "localhost" : isIPv6(host) ? `[${host}]` : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    async serve(dev) {
      handler = await consoleHandler(server, dev);
    },
    async close() {
      shutdown.hasBegun = true;
      const sweeping = setInterval(() => server.closeIdleConnections(), 50);
      const impatience = setTimeout(() => server.closeAllConnections(), SHUTDOWN_PATIENCE_MS);
      await once(server.close(), "close");
      clearInterval(sweeping);
      clearTimeout(impatience);
    },
  };
}
