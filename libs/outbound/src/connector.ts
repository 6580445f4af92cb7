import { lookup as dnsLookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { HandfastError } from '@handfast/errors';
import { buildConnector } from 'undici';
import { type AllowList, isAllowed } from './addresses.ts';

const CONNECT_TIMEOUT_MS = 5_000;

export interface Guard {
  allowList: AllowList;
  /** The setting to name when an address is refused. */
  allowListSetting: string;
}

/** Checks the very address that is dialled, so a name cannot change between check and use. */
export function guardedConnector({ allowList, allowListSetting }: Guard): buildConnector.connector {
  const refusal = (host: string): HandfastError =>
    new HandfastError(
      'address_refused',
      `${host} is not a public address, and ${allowListSetting} does not allow it.`,
    );

  const lookup: LookupFunction = (hostname, options, callback) => {
    dnsLookup(hostname, { ...options, all: true }, (error, found) => {
      const allowed = error ? [] : found.filter(({ address }) => isAllowed(address, allowList));
      if (!allowed[0]) callback(error ?? refusal(hostname), []);
      else if (options.all) callback(null, allowed);
      else callback(null, allowed[0].address, allowed[0].family);
    });
  };
  const connect = buildConnector({ lookup, timeout: CONNECT_TIMEOUT_MS });

  return (options, callback) => {
    // Node looks up names only.
    const { hostname } = options;
    if (isIP(hostname) && !isAllowed(hostname, allowList)) callback(refusal(hostname), null);
    else connect(options, callback);
  };
}
