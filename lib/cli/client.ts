import { readFile } from "node:fs/promises";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Command } from "commander";
import type { Problem } from "@/lib/contracts/refusal";

export class CommandFailure extends Error {}

export type ClientOptions = { json?: boolean; version?: string };

type Call = {
  method?: string;
  query?: Record<string, string | string[] | boolean | undefined>;
  body?: object | Readable;
};

export function serverUrl(): string {
  return (process.env.DOCKET_URL || "http://127.0.0.1:3000").replace(/\/+$/, "");
}

function addressOf(path: string, query: Call["query"] = {}): URL {
  const address = `${serverUrl()}/api/v1/${path}`;
  if (!/^https?:\/\//.test(address) || !URL.canParse(address)) {
    throw new CommandFailure("DOCKET_URL must be an address such as http://127.0.0.1:3000.");
  }
  const url = new URL(address);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
  }
  return url;
}

/** Not `fetch`: that gives up after five minutes without an answer, and a large import can take longer. */
export async function requestStream(path: string, { method, query, body }: Call = {}): Promise<Readable> {
  const url = addressOf(path, query);
  const token = process.env.DOCKET_TOKEN?.trim();
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    "content-type": body instanceof Readable ? "application/octet-stream" : "application/json",
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const transport = url.protocol === "https:" ? https : http;
    const request = transport.request(url, { method: method ?? (body ? "POST" : "GET"), headers }, resolve);
    request.on("error", (error) => {
      reject(
        new CommandFailure(
          `Cannot reach Docket at ${serverUrl()} (${error.message}). Is it running, and DOCKET_URL right?`,
        ),
      );
    });
    if (body instanceof Readable) body.on("error", reject).pipe(request);
    else request.end(body && JSON.stringify(body));
  });

  if (response.statusCode === 200) return response;
  const answer = await text(response);
  if (response.statusCode === 401 && !token)
    throw new CommandFailure("Set DOCKET_TOKEN. Create one on your Account page.");
  const isProblem = response.headers["content-type"]?.startsWith("application/problem+json");
  throw new CommandFailure(
    isProblem ? (JSON.parse(answer) as Problem).detail : `${url.href} answered ${response.statusCode}.`,
  );
}

export async function request<Result>(path: string, call?: Call): Promise<Result> {
  return JSON.parse(await text(await requestStream(path, call))) as Result;
}

export function experimentPath(key: string, ...rest: string[]): string {
  return ["experiments", encodeURIComponent(key), ...rest].join("/");
}

export function clientCommand(program: Command, usage: string, description: string): Command {
  return program.command(usage).description(description).option("--json", "print the answer as JSON");
}

export function versionCommand(program: Command, usage: string, description: string): Command {
  return clientCommand(program, usage, description).option(
    "--version <number>",
    "act on this version of the experiment",
  );
}

export function print({ json }: ClientOptions, result: object, ...lines: string[]): void {
  console.log(json ? JSON.stringify(result, null, 2) : lines.join("\n"));
}

export async function readTextFile(path: string): Promise<string> {
  const bytes = await readFile(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new CommandFailure(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}
