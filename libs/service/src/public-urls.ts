import { z } from 'zod';
import { PublicUrl, setting } from './settings.ts';

const PublicUrls = setting(
  'http or https URLs with no path, and with commas between',
  (text) => z.array(PublicUrl).safeParse(text.split(/[\s,]+/).filter(Boolean)).data,
);

export const UrlSettings = z.object({
  /** The gateway's name for ever: the ledger's origin, and the issuer of all that it signs. */
  HANDFAST_PUBLIC_URL: PublicUrl,
  HANDFAST_MOVED_TO: PublicUrl.optional(),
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
  return ownUrlsOf(settings).find(
    (url) => URL.parse(url.replace(/\/\/.*/, () => `//${host}`))?.href === `${url}/`,
  );
}
