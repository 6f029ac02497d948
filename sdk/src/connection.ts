export type Address = { url: string | undefined; key: string | undefined; fetch?: typeof fetch };

/** Docket, or something in front of it, answered and said no. */
export class Refused extends Error {
  readonly status: number;
  readonly retryAfterMs: number;

  constructor({ status, headers }: Response, detail: string) {
    super(`it answered ${status}. ${detail}`);
    this.status = status;
    this.retryAfterMs = (Number(headers.get("retry-after")) || 0) * 1000;
  }
}

type Call = { headers?: Record<string, string>; body?: string; patienceMs: number };

/** `body` is undefined for a 304. */
type Answer = { body: unknown; tag: string | null };

export function whyUnusable({ url, key }: Address): string | null {
  if (!/^https?:\/\/[^\s@]+$/.test(String(url).trim())) return "url must be an address such as https://docket.example.";
  return typeof key === "string" && /^[\w-]+$/.test(key.trim()) ? null : "key must be an ingest key.";
}

export class Connection {
  readonly #address: Address;
  readonly #open = new Set<AbortController>();
  isClosed = false;

  constructor(address: Address) {
    this.#address = address;
  }

  async request(path: string, { headers, body, patienceMs }: Call): Promise<Answer> {
    const { url = "", key = "", fetch: send = fetch } = this.#address;
    const call = new AbortController();
    const timer = setTimeout(() => call.abort(new Error(`there was no answer in ${patienceMs} ms.`)), patienceMs);
    this.#open.add(call);
    try {
      const response = await send(`${url.trim().replace(/\/+$/, "")}/api/v1/${path}`, {
        method: body ? "POST" : "GET",
        headers: { ...headers, authorization: `Bearer ${key.trim()}`, "content-type": "application/json" },
        body,
        // Following one would turn a POST into a GET.
        redirect: "manual",
        signal: call.signal,
      });
      const tag = response.headers.get("etag");
      if (response.status === 304) return { body: undefined, tag };
      if (response.ok) return { body: await response.json(), tag };
      const problem = (await response.json().catch(() => null)) as { detail?: string } | null;
      throw new Refused(response, problem?.detail ?? "");
    } finally {
      clearTimeout(timer);
      this.#open.delete(call);
    }
  }

  close(): void {
    this.isClosed = true;
    for (const call of this.#open) call.abort();
  }
}
