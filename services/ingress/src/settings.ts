import { MAX_REQUEST_WINDOW_MS } from '@handfast/contracts';
import { parseAllowList } from '@handfast/outbound';
import {
  AdminUrlSettings,
  CommonSettings,
  duration,
  ListenHost,
  MirrorSuffix,
  PublicUrl,
  UrlSettings,
  setting,
  size,
  wholeNumber,
} from '@handfast/service';
import { z } from 'zod';

/** Each as a browser writes it in `Origin`. */
const Origins = setting(
  '*, or origins such as https://app.example.com with commas between',
  (text) => {
    if (text === '*') return [text];
    const entries = text.split(/[\s,]+/).filter(Boolean);
    // A URL's host may hold a star, which would match no page.
    return text.includes('*') ? undefined : z.array(PublicUrl).safeParse(entries).data;
  },
);

export const Settings = CommonSettings.extend({
  ...UrlSettings.shape,
  HANDFAST_MIRROR_SUFFIX: MirrorSuffix.optional(),
  HANDFAST_HOST: ListenHost.prefault('::'),
  HANDFAST_PORT: wholeNumber(1, 65_535).default(8080),
  HANDFAST_CORS_ORIGINS: Origins.default([]),
  HANDFAST_TRUSTED_PROXIES: setting(
    'addresses, CIDR ranges, loopback or private, with commas between',
    parseAllowList,
  ).default([]),
  HANDFAST_ADMIN_HOST: ListenHost.prefault('127.0.0.1'),
  ...AdminUrlSettings.shape,
  HANDFAST_ADMIN_TOKEN: setting('at least 16 characters long, as `handfast init` writes', (text) =>
    text.length >= 16 ? text : undefined,
  ),
  HANDFAST_REQUEST_WINDOW: duration(MAX_REQUEST_WINDOW_MS).prefault('120s'),
  HANDFAST_MAX_OPEN_REQUESTS: wholeNumber(1, 1_000_000).default(4_096),
  HANDFAST_MAX_OPEN_SIZE: size(2 ** 34).prefault('128MiB'),
  HANDFAST_MAX_STREAMS: wholeNumber(1, 1_000_000).default(20_000),
  HANDFAST_UNAUTHENTICATED_SEND: setting('task or 401', (text) =>
    (['task', '401'] as const).find((answer) => answer === text.toLowerCase()),
  ).default('task'),
  HANDFAST_MAX_REQUEST_SIZE: size(64 * 2 ** 20).prefault('10MiB'),
});
export type Settings = z.infer<typeof Settings>;
