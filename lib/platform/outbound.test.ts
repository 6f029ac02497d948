import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { guardedFetch, whyAddressRefused } from "./outbound";

test("only public addresses and allowed networks pass", () => {
  const passes = (host) => whyAddressRefused(host, ["10.1.0.0/16"]) === null;
  const refused = [
    "127.0.0.1",
    "10.2.0.1",
    "192.168.1.1",
    "169.254.0.1",
    "100.64.0.1",
    "0.0.0.0",
    "[::1]",
    "[::ffff:7f00:1]",
    "fd00::1",
  ];
  expect(refused.filter(passes)).toEqual([]);
  expect(["8.8.8.8", "[2606:4700::1]", "10.1.2.3", "::ffff:10.1.2.3", "example.com"].every(passes)).toBe(true);
});

test("a name is judged by what it resolves to", async () => {
  let requests = 0;
  const server = createServer((_request, response) => response.end(String(++requests)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://localhost:${server.address().port}`;

  await expect(guardedFetch([])(url)).rejects.toMatchObject({
    cause: { message: expect.stringContaining("not a public address") },
  });
  expect(await (await guardedFetch(["127.0.0.0/8", "::1/128"])(url)).text()).toBe("1");
  server.close().closeAllConnections();
});
