import { promises as dns, type LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { SecureContext } from 'node:tls';
import { HandfastError } from '@handfast/errors';
import { buildConnector } from 'undici';
import { type AllowList, isAllowed } from './addresses.ts';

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

/** A name that does not resolve now is let pass, since every connection is checked as well. */
export async function checkHost(guard: Guard, host: string): Promise<void> {
  const found = await Promise.race([
    dns.lookup(host, { all: true }).catch(() => []),
    delay(CONNECT_TIMEOUT_MS, [], { ref: false }),
  ]);
  if (found.length > 0 && !found.some(({ address }) => isAllowed(address, guard.allowList)))
    throw refusalOf(guard, host);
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

  return (options, callback) => {
    // Node looks up names only.
    const { hostname } = options;
    if (isIP(hostname) && !isAllowed(hostname, allowList)) callback(refusal(hostname), null);
    else connect(options, callback);
  };
}
