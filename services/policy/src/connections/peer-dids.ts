import { agentNamesOfHost, didWebOf } from '@handfast/arp';
import { invalidRequest } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';

export const STAND_IN_PREFIX = 'did:a2a:';

const CARD_PATH = /\/(\.well-known\/agent(-card)?\.json\/?)?$/;

export function peerUrlOf(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalidRequest("A peer's URL must start with http:// or https://.");
  if (url.username || url.password) {
    const advice = 'Give the secret as its credential.';
    throw invalidRequest(`A peer's URL must not hold credentials. ${advice}`);
  }
  url.hash = '';
  return url;
}

const baseOf = ({ origin, pathname }: URL): string => origin + pathname.replace(CARD_PATH, '');

/** Terms name their parties by DID, so an agent that has none is given one that stands for its URL. */
export function standInDidOf(url: URL): string {
  return `${STAND_IN_PREFIX}${encodeURIComponent(url.host)}:${sha256(baseOf(url) + url.search).slice(0, 24)}`;
}

export const isStandIn = (did: string): boolean => did.startsWith(STAND_IN_PREFIX);

/** The DIDs that a card or base URL may mean. Nothing is fetched before a connection is found. */
export function partiesAt(url: URL, mirrorSuffix: string | undefined): string[] {
  const base = new URL(baseOf(url));
  const names = base.pathname === '/' ? agentNamesOfHost(base.host, mirrorSuffix) : [];
  return [standInDidOf(url), didWebOf(base.href), ...names.map((name) => `did:web:${name}`)];
}

/** The name at the end of a gateway's base URL, and that gateway's public URL. */
export function hostedNameAt(url: URL): { publicUrl: string; name: string } | undefined {
  const [, publicUrl, name] = /^(.+)\/id\/([^/]+)$/.exec(baseOf(url)) ?? [];
  return publicUrl && name ? { publicUrl, name: name.toLowerCase() } : undefined;
}
