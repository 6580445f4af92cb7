import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP, isIPv6, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { HandfastError } from '@handfast/errors';
import { type AllowList, isWithin, parseAllowList } from './addresses.ts';

export const PROXY_RESOLVES = 'HANDFAST_PROXY_RESOLVES';

interface ProxySettings extends NodeJS.ProcessEnv {
  /** The proxy for `https` URLs. Give its CA, if it inspects TLS, in `NODE_EXTRA_CA_CERTS`. */
  HTTPS_PROXY?: string;
  /** The domains, addresses and ranges that are reached directly. */
  NO_PROXY?: string;
}

export interface EgressProxy {
  url: URL;
  /** From `NO_PROXY`: domains, each with or without a port, or `*`. */
  exemptNames: string[];
  exemptRanges: AllowList;
  /** The operator's word that the proxy itself refuses private addresses. */
  resolves: boolean;
}

/** Reads `HTTPS_PROXY` and `NO_PROXY` as curl does, which prefers their names in lower case. */
export function egressProxyIn(environment: ProxySettings): EgressProxy | undefined {
  const read = (name: string): string =>
    environment[name.toLowerCase()]?.trim() || environment[name]?.trim() || '';
  const text = read('HTTPS_PROXY');
  if (!text) return undefined;
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new HandfastError('invalid_setting', 'HTTPS_PROXY must be an http or https URL.');
  const entries = read('NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((entry) => entry.replace(/^\*?\.|^\[(?=.*\]$)|\]$|\.$/g, ''));
  return {
    url,
    exemptNames: entries,
    exemptRanges: entries.flatMap(
      (entry) => (isIP(entry.split('/')[0] ?? '') && parseAllowList(entry)) || [],
    ),
    resolves: read(PROXY_RESOLVES).toLowerCase() === 'true',
  };
}

const authorityOf = (host: string, port: string): string =>
  `${isIPv6(host) ? `[${host}]` : host}:${port}`;

/** A domain stands for the names under it too, and a range for any name that leads into it. */
export function isExempt(
  { exemptNames, exemptRanges }: EgressProxy,
  { host, port, addresses }: { host: string; port: string; addresses: string[] },
): boolean {
  const name = host.replace(/\.$/, '');
  const forms = [name, authorityOf(name, port)];
  const matches = (entry: string): boolean =>
    entry === '*' ||
    forms.some((form) => form === entry || (!isIP(name) && form.endsWith(`.${entry}`)));
  return exemptNames.some(matches) || addresses.some((ip) => isWithin(ip, exemptRanges));
}

/** Asks by name, since that is what a proxy's own rules go by. */
export async function openTunnel(
  { url }: EgressProxy,
  host: string,
  port: string,
  timeoutMs: number,
): Promise<Socket> {
  const authority = authorityOf(host, port);
  const user = Buffer.from(unescape(`${url.username}:${url.password}`));
  const asked = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url.origin, {
    method: 'CONNECT',
    path: authority,
    headers: {
      host: authority,
      ...(url.username && { 'proxy-authorization': `Basic ${user.toString('base64')}` }),
    },
    // Or the proxy's certificate would be checked against the `Host` header.
    servername: isIP(url.hostname.replace(/^\[|\]$/g, '')) ? '' : url.hostname,
    agent: false,
    signal: AbortSignal.timeout(timeoutMs),
  });
  const failure = (why: string): HandfastError =>
    new HandfastError(
      'upstream_unreachable',
      `${authority} cannot be reached through HTTPS_PROXY (${why}).`,
    );
  const [{ statusCode = 0 }, socket] = (await once(asked.end(), 'connect').catch(
    ({ code }: NodeJS.ErrnoException) => {
      throw failure(code === 'ABORT_ERR' ? 'timed out' : `${code}`);
    },
  )) as [IncomingMessage, Socket];
  if (statusCode >= 200 && statusCode < 300) return socket;
  socket.destroy();
  throw failure(`it answers HTTP ${statusCode}`);
}
