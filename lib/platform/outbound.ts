import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { Agent, fetch as undiciFetch, type RequestInit } from "undici";

const MAX_RESPONSE_BYTES = 8 * 2 ** 20;

export class AddressRefused extends Error {}

/** Judges a literal address. A name passes, and is judged by what it resolves to. */
export function whyAddressRefused(host: string, allowedNetworks: string[]): string | null {
  const literal = host.replace(/^\[|\]$/g, "");
  if (!ipaddr.isValid(literal)) return null;
  const address = ipaddr.process(literal);
  const isAllowed = allowedNetworks
    .map((network) => ipaddr.parseCIDR(network))
    .some((network) => network[0].kind() === address.kind() && address.match(network));
  if (isAllowed || address.range() === "unicast") return null;
  return `${literal} is not a public address. The operator can allow its network in DOCKET_PRIVATE_NETWORKS.`;
}

/** Checks the very addresses that the socket will use, so a name cannot change its answer in between. */
function guardedLookup(allowedNetworks: string[]): LookupFunction {
  return (hostname, options, callback) =>
    lookup(hostname, { ...options, all: true }, (error, addresses) => {
      const why = addresses?.map(({ address }) => whyAddressRefused(address, allowedNetworks)).find(Boolean);
      callback(why ? new AddressRefused(why) : error, addresses);
    });
}

/** For addresses that an admin typed. It follows no redirect, and reaches no private network but those allowed. */
export function guardedFetch(allowedNetworks: string[]): typeof fetch {
  const connect = { lookup: guardedLookup(allowedNetworks), autoSelectFamily: true };
  const dispatcher = new Agent({ connect, maxResponseSize: MAX_RESPONSE_BYTES });
  return async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const why = whyAddressRefused(url.hostname, allowedNetworks);
    if (why) throw new AddressRefused(why);
    return (await undiciFetch(url, {
      ...(init as RequestInit),
      dispatcher,
      redirect: "manual",
    })) as unknown as Response;
  };
}
