import { z } from 'zod';
import { PublicUrl, PublicUrls } from './settings.ts';

export const UrlSettings = z.object({
  /**
   * Where callers reach the gateway, with no path. It cannot change, since it names the ledger and
   * the issuer of all that is signed.
   */
  HANDFAST_PUBLIC_URL: PublicUrl,
  /** A new URL, at which new agents get their DIDs, and to which links lead. */
  HANDFAST_MOVED_TO: PublicUrl.optional(),
  /** Further URLs of the public listener, such as its Service in a cluster. */
  HANDFAST_OTHER_URLS: PublicUrls.default([]),
});
export type UrlSettings = z.infer<typeof UrlSettings>;

/** Where new agents are published, and where links lead. */
export const currentUrlOf = (settings: UrlSettings): string =>
  settings.HANDFAST_MOVED_TO ?? settings.HANDFAST_PUBLIC_URL;

/** Every URL at which the gateway is reached, the current one first. */
export const ownUrlsOf = (settings: UrlSettings): string[] => [
  ...new Set([
    currentUrlOf(settings),
    settings.HANDFAST_PUBLIC_URL,
    ...settings.HANDFAST_OTHER_URLS,
  ]),
];

/** `Host` only chooses among the URLs that the operator has named. */
export function ownUrlAt(settings: UrlSettings, host = ''): string | undefined {
  const given = host.toLowerCase();
  return ownUrlsOf(settings).find((url) => {
    // An origin is in lower case, and leaves out its scheme's own port.
    const [scheme, own = ''] = url.split('://');
    const port = /:\d+$/.test(own) ? '' : scheme === 'https' ? ':443' : ':80';
    return given === own || given === own + port;
  });
}
