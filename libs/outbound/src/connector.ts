import { promises as dns, type LookupAddress } from 'node:dns';
import { isIP, type LookupFunction, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { SecureContext } from 'node:tls';
import { HandfastError } from '@handfast/errors';
import { buildConnector } from 'undici';
import { type AllowList, isAllowed } from './addresses.ts';
import {
  type EgressProxy,
  egressProxyIn,
  isExempt,
  openTunnel,
  PROXY_RESOLVES,
} from './egress-proxy.ts';

const CONNECT_TIMEOUT_MS = 5_000;

export interface Guard {
  allowList: AllowList;
  /** The setting to name when an address is refused. */
  allowListSetting: string;
  /** In place of the system's resolver. Its answers are checked all the same. */
  resolve?: (hostname: string) => Promise<LookupAddress[]>;
}

function refusalOf({ allowListSetting }: Guard, host: string): HandfastError {
  const message = `${host} is not a public address, and ${allowListSetting} does not allow it.`;
  return new HandfastError('address_refused', message);
}

/** None if the name does not resolve in time. */
async function addressesOf({ resolve }: Guard, host: string): Promise<string[]> {
  if (isIP(host)) return [host];
  const found = await Promise.race([
    (resolve?.(host) ?? dns.lookup(host, { all: true })).catch(() => []),
    delay(CONNECT_TIMEOUT_MS, [], { ref: false }),
  ]);
  return found.map(({ address }) => address);
}

/** A name that does not resolve now is let pass, since every connection is checked as well. */
export async function checkHost(guard: Guard, host: string): Promise<void> {
  const found = await addressesOf(guard, host);
  if (found.length > 0 && !found.some((address) => isAllowed(address, guard.allowList)))
    throw refusalOf(guard, host);
}

/**
 * A proxy looks a name up for itself, and may choose any of its addresses, so all must be allowed.
 * A name that changes meanwhile gains nothing: only its certificate's holder is sent a request.
 * Gives nothing if the host is to be dialled directly.
 */
async function tunnelTo(
  guard: Guard,
  proxy: EgressProxy,
  host: string,
  port: string,
): Promise<Socket | undefined> {
  if (isExempt(proxy, { host, port, addresses: [] })) return undefined;
  const addresses = await addressesOf(guard, host);
  if (isExempt(proxy, { host, port, addresses })) return undefined;
  if (!addresses.every((address) => isAllowed(address, guard.allowList)))
    throw refusalOf(guard, host);
  if (addresses.length === 0 && !proxy.resolves) {
    const message = `${host} does not resolve here, so its address cannot be checked. If only the proxy resolves names, see ${PROXY_RESOLVES}.`;
    throw new HandfastError('upstream_unreachable', message);
  }
  return openTunnel(proxy, host, port, CONNECT_TIMEOUT_MS);
}

/** Checks the very address that is dialled, so a name cannot change between check and use. */
export function guardedConnector(
  guard: Guard,
  secureContext?: SecureContext,
): buildConnector.connector {
  const { allowList } = guard;
  const refusal = (host: string): HandfastError => refusalOf(guard, host);

  const lookup: LookupFunction = (hostname, options, callback) => {
    const found = guard.resolve?.(hostname) ?? dns.lookup(hostname, { ...options, all: true });
    found.then(
      (addresses) => {
        const allowed = addresses.filter(({ address }) => isAllowed(address, allowList));
        if (!allowed[0]) callback(refusal(hostname), []);
        else if (options.all) callback(null, allowed);
        else callback(null, allowed[0].address, allowed[0].family);
      },
      (error: Error) => callback(error, []),
    );
  };
  const connect = buildConnector({ lookup, secureContext, timeout: CONNECT_TIMEOUT_MS });

  const proxy = egressProxyIn(process.env);

  return (options, callback) => {
    const { protocol, hostname, port } = options;
    // Node looks up names only.
    if (isIP(hostname) && !isAllowed(hostname, allowList)) callback(refusal(hostname), null);
    else if (!proxy || protocol !== 'https:') connect(options, callback);
    else {
      tunnelTo(guard, proxy, hostname, port || '443')
        .then((httpSocket) => connect({ ...options, httpSocket }, callback))
        .catch((error: Error) => callback(error, null));
    }
  };
}
