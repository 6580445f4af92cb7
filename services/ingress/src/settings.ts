import { MAX_REQUEST_WINDOW_MS } from '@handfast/contracts';
import { parseAllowList } from '@handfast/outbound';
import {
  AdminUrlSettings,
  CommonSettings,
  duration,
  ListenHost,
  MirrorSettings,
  PublicUrls,
  UrlSettings,
  setting,
  size,
  wholeNumber,
} from '@handfast/service';
import type { z } from 'zod';

/** Each as a browser writes it in `Origin`. */
const Origins = setting(
  '*, or origins such as https://app.example.com with commas between',
  (text) => {
    if (text === '*') return [text];
    // A URL's host may hold a star, which would match no page.
    return text.includes('*') ? undefined : PublicUrls.safeParse(text).data;
  },
);

export const Settings = CommonSettings.extend({
  ...UrlSettings.shape,
  ...MirrorSettings.shape,
  /** The public listener's address. `::` is all, IPv4 and IPv6. */
  HANDFAST_HOST: ListenHost.prefault('::'),
  /** Its port. */
  HANDFAST_PORT: wholeNumber(1, 65_535).default(8080),
  /** The origins of pages that may call it, or `*`. */
  HANDFAST_CORS_ORIGINS: Origins.default([]),
  /** The proxies whose headers give a caller's address, written as an allow-list. */
  HANDFAST_TRUSTED_PROXIES: setting(
    'addresses, CIDR ranges, loopback or private, with commas between',
    parseAllowList,
  ).default([]),
  /** The admin listener's address. */
  HANDFAST_ADMIN_HOST: ListenHost.prefault('127.0.0.1'),
  ...AdminUrlSettings.shape,
  /** The admin's bearer, of at least 16 characters. */
  HANDFAST_ADMIN_TOKEN: setting('at least 16 characters long, as `handfast init` writes', (text) =>
    text.length >= 16 ? text : undefined,
  ),
  /** How long a send waits. Then the task is returned, and goes on. */
  HANDFAST_REQUEST_WINDOW: duration(MAX_REQUEST_WINDOW_MS).prefault('120s'),
  /** Public requests that a replica is answering. Past it, HTTP 503. */
  HANDFAST_MAX_OPEN_REQUESTS: wholeNumber(1, 1_000_000).default(4_096),
  /** Their bodies and unsent replies. Past it, HTTP 503. */
  HANDFAST_MAX_OPEN_SIZE: size(2 ** 34).prefault('128MiB'),
  /** A replica's open streams. Past it, HTTP 503. */
  HANDFAST_MAX_STREAMS: wholeNumber(1, 1_000_000).default(20_000),
  /** What a send with no working token gets: an `AUTH_REQUIRED` `task`, or `401`. */
  HANDFAST_UNAUTHENTICATED_SEND: setting('task or 401', (text) =>
    (['task', '401'] as const).find((answer) => answer === text.toLowerCase()),
  ).default('task'),
  /** A public request's body. Past it, HTTP 413. */
  HANDFAST_MAX_REQUEST_SIZE: size(64 * 2 ** 20).prefault('10MiB'),
});
export type Settings = z.infer<typeof Settings>;
