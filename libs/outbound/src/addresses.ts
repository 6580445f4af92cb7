import { isIP, isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';

export type AllowList = [ipaddr.IPv4 | ipaddr.IPv6, number][];

/** Link-local is in neither, since cloud metadata services live there. */
const NAMED_RANGES = new Map([
  ['loopback', ['127.0.0.0/8', '::1/128']],
  ['private', ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7']],
]);
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** Reads `loopback`, `private`, addresses and CIDR ranges. Gives nothing if an entry is none of them. */
export function parseAllowList(text: string): AllowList | undefined {
  const ranges = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean)
    .flatMap((entry) => NAMED_RANGES.get(entry) ?? entry)
    .map((entry) => (isIP(entry) ? `${entry}/${isIP(entry) === 4 ? 32 : 128}` : entry));
  const valid = ranges.every(
    (range) => isIP(range.split('/')[0] ?? '') && ipaddr.isValidCIDR(range),
  );
  return valid ? ranges.map((range) => ipaddr.parseCIDR(range)) : undefined;
}

/** One spelling for each address: an IPv4-mapped one is IPv4, and a zone is dropped. */
export function canonicalAddress(text: string): string | undefined {
  if (isIPv4(text)) return text;
  const [bare = ''] = text.split('%');
  return isIPv6(bare) ? ipaddr.process(bare).toString() : undefined;
}

/** The same for a CIDR range. */
export function canonicalRange(text: string): string | undefined {
  const [range] = (/^[^\s,%]+\/\d+$/.test(text) && parseAllowList(text)) || [];
  if (!range) return undefined;
  const [first, bits] = range;
  const isMapped = first instanceof ipaddr.IPv6 && first.isIPv4MappedAddress() && bits >= 96;
  return isMapped
    ? `${first.toIPv4Address().toString()}/${bits - 96}`
    : `${first.toString()}/${bits}`;
}

export function isWithin(ip: string, ranges: AllowList): boolean {
  if (ranges.length === 0 || !isIP(ip) || !ipaddr.isValid(ip)) return false;
  const address = ipaddr.process(ip);
  return ranges.some((range) => range[0].kind() === address.kind() && address.match(range));
}

/** Whether an IP address is public, or on the list. */
export function isAllowed(ip: string, allowList: AllowList): boolean {
  // Node takes zone names that ipaddr.js does not, and ipaddr.js takes octal and hex forms.
  if (!isIP(ip) || !ipaddr.isValid(ip)) return false;
  // An IPv4-mapped address is judged as the IPv4 address that it reaches.
  const address = ipaddr.process(ip);
  const isPublic =
    address.range() === 'unicast' && (address.kind() === 'ipv4' || isWithin(ip, [GLOBAL_IPV6]));
  return isPublic || isWithin(ip, allowList);
}
