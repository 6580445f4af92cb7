import type { IncomingHttpHeaders } from 'node:http';
import type { Client } from '@handfast/contracts';
import { type AllowList, canonicalAddress, isWithin } from '@handfast/outbound';

type Source = Pick<Client, 'address' | 'unnamedProxy'>;

const SIGNS_OF_A_PROXY = [
  'x-forwarded-for',
  'forwarded',
  'via',
  'x-real-ip',
  'x-forwarded-host',
  'x-forwarded-proto',
];
/** A caller can send any number, and each is parsed. */
const MAX_HOPS = 16;

/** Some proxies add the port, and RFC 7239 has quotes and brackets. */
function addressIn(node: string): string | undefined {
  const text = node.trim().replace(/^"(.*)"$/, '$1');
  const [, bracketed, dotted] = /^(?:\[(.*)\]|([\d.]+))(?::[\w.-]+)?$/.exec(text) ?? [];
  return canonicalAddress(bracketed ?? dotted ?? text);
}

const entriesOf = (header: string | string[] | undefined): string[] =>
  String(header ?? '')
    .split(',')
    .filter((entry) => entry.trim())
    .slice(-MAX_HOPS - 1);

const nodeOf = (element: string): string => /(?:^|;)\s*for=([^;]*)/i.exec(element)?.[1] ?? '';

/** Each proxy appends its own client, so an entry is believed only if a named proxy wrote it. */
function walk(peer: string, hops: string[], proxies: AllowList): Source {
  let address = peer;
  for (const [walked, hop] of hops.toReversed().entries()) {
    const next = walked < MAX_HOPS && isWithin(address, proxies) ? addressIn(hop) : undefined;
    if (!next) return { address, unnamedProxy: true };
    address = next;
  }
  return { address };
}

/** The address that a request came from: the socket's, or what the named proxies say is behind it. */
export function sourceOf(
  socketAddress: string | undefined,
  headers: IncomingHttpHeaders,
  proxies: AllowList,
): Source {
  const peer = canonicalAddress(socketAddress ?? '');
  if (!peer) return {};
  if (SIGNS_OF_A_PROXY.every((name) => headers[name] === undefined)) return { address: peer };

  const [usual, standard] = [
    entriesOf(headers['x-forwarded-for']),
    entriesOf(headers.forwarded).map(nodeOf),
  ].flatMap((hops) => (hops.length > 0 ? walk(peer, hops, proxies) : []));
  if (!usual) return { address: peer, unnamedProxy: true };
  // Most proxies write one of the two, and pass the other on as the caller sent it.
  return standard && standard.address !== usual.address ? { ...usual, unnamedProxy: true } : usual;
}
