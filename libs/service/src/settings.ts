// The comment on a setting, here or in a service, is its entry in docs/reference/settings.md.
import { HandfastError } from '@handfast/errors';
import { formatDuration, formatSize, parseDuration, parseSize } from './units.ts';
import { z } from 'zod';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The token by which a service injects its parsed settings. */
export const SETTINGS = Symbol('settings');

/** Names every setting that is wrong, and never its value, which may be a secret. */
export function readSettings<Schema extends z.ZodObject>(
  schema: Schema,
  environment: Environment,
): z.output<Schema> {
  const given = Object.keys(schema.shape).map((name) => [
    name,
    environment[name]?.trim() || undefined,
  ]);
  const values = Object.fromEntries(given) as Environment;
  const result = schema.safeParse(values);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => {
    const name = String(path[0]);
    return values[name] === undefined ? `${name} is not set.` : `${name} must be ${message}.`;
  });
  throw new HandfastError('invalid_setting', problems.join(' '));
}

/** A setting that `parse` reads. `expected` ends the sentence "NAME must be ...". */
export function setting<Value>(
  expected: string,
  parse: (text: string) => Value | undefined,
): z.ZodType<Value, string> {
  return z.string().transform((text, context) => {
    const value = parse(text);
    if (value === undefined) context.addIssue(expected);
    return value as Value;
  });
}

function within(value: number | undefined, min: number, max: number): number | undefined {
  return value !== undefined && value >= min && value <= max ? value : undefined;
}

/** In milliseconds. A bare number counts seconds. With `off`, that word or 0 gives zero. */
export function duration(maxMs: number, { off = false } = {}): z.ZodType<number, string> {
  const expected = `${off ? 'off, or ' : ''}a duration such as 90s or 2m, of at most ${formatDuration(maxMs)}`;
  return setting(expected, (text) =>
    off && /^off$/i.test(text)
      ? 0
      : within(parseDuration(text) ?? parseDuration(`${text}s`), off ? 0 : 1, maxMs),
  );
}

export function size(maxBytes: number): z.ZodType<number, string> {
  return setting(`a size such as 512KiB or 10MiB, of at most ${formatSize(maxBytes)}`, (text) =>
    within(parseSize(text), 1, maxBytes),
  );
}

export function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  return setting(`a whole number from ${min} to ${max}`, (text) =>
    within(/^\d+$/.test(text) ? Number(text) : undefined, min, max),
  );
}

/** Without a trailing slash. */
export const PublicUrl = setting(
  'an http or https URL with no path, query or credentials',
  (text) => {
    const url = URL.parse(text);
    return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`
      ? url.origin
      : undefined;
  },
);

/** With commas or spaces between. */
export const PublicUrls = setting(
  'http or https URLs with no path, and with commas between',
  (text) => z.array(PublicUrl).safeParse(text.split(/[\s,]+/).filter(Boolean)).data,
);

/** With its leading dot, as in `.agent.arp.run`. */
const MirrorSuffix = setting('a domain such as .agent.example.com', (text) =>
  /^\.?[a-z0-9-]+(\.[a-z0-9-]+)*$/i.test(text)
    ? text.toLowerCase().replace(/^\.?/, '.')
    : undefined,
);

/**
 * For `listen`. `::` becomes no host at all, with which Node listens on both families, or on IPv4
 * where the kernel has no IPv6.
 */
export const ListenHost = z
  .string()
  .transform((text) => text.replace(/^\[(.*)\]$/, '$1').replace(/^::$/, ''));

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** These belong to a process, whichever services it runs. */
export const ProcessSettings = z.object({
  /** `debug`, `info`, `warn`, `error` or `silent`. */
  HANDFAST_LOG_LEVEL: setting(`one of ${LOG_LEVELS.join(', ')}`, (text) =>
    LOG_LEVELS.find((level) => level === text.toLowerCase()),
  ).default('info'),
  /** The address for a process's probes and metrics. */
  HANDFAST_MONITOR_HOST: ListenHost.prefault('::'),
  /** Their port. Without it there is no such listener. */
  HANDFAST_MONITOR_PORT: wholeNumber(1, 65_535).optional(),
  /** With 1, tasks shares the other services' thread, which suits one core. */
  HANDFAST_THREADS: wholeNumber(1, 2).default(2),
  /** `true` if only `HTTPS_PROXY` resolves outside names. It must then refuse private addresses. */
  HANDFAST_PROXY_RESOLVES: setting(
    'true or false',
    (text) => /^(true|false)$/i.exec(text)?.[0],
  ).optional(),
  /** How long a stopping service goes on with the work that it has taken. */
  HANDFAST_DRAIN_TIMEOUT: duration(3_600_000).prefault('5s'),
});

export const CommonSettings = ProcessSettings.extend({
  /** NATS 2.9 or later, with JetStream. Put commas between several servers. */
  NATS_URL: setting('a nats:// or tls:// URL, or several with commas between', (text) =>
    text.split(',').every((url) => /^(nats|tls):$/.test(URL.parse(url.trim())?.protocol ?? ''))
      ? text
      : undefined,
  ),
  /**
   * Set it for one start to take a NATS account from a gateway that is gone for good. Its streams
   * are replaced.
   */
  HANDFAST_NATS_TAKE_OVER: z.stringbool({ error: 'true or false' }).default(false),
});

export const MirrorSettings = z.object({
  /** A domain under which `.agent` names are served too. */
  HANDFAST_MIRROR_SUFFIX: MirrorSuffix.optional(),
});

export const InputRetentionSettings = z.object({
  /** How long decisions' inputs and callers' addresses are kept. */
  HANDFAST_INPUT_RETENTION: duration(3_650 * 86_400_000, { off: true }).prefault('off'),
});

export const TapSettings = z.object({
  /** What each event tap keeps. Past it, the oldest events go. */
  HANDFAST_TAP_SIZE: size(2 ** 40).prefault('256MiB'),
  /** Copies of each tap in a NATS cluster. */
  HANDFAST_TAP_REPLICAS: wholeNumber(1, 5).default(1),
});
export type TapSettings = z.infer<typeof TapSettings>;

export const DatabaseSettings = z.object({
  /** Postgres 15 or later. */
  DATABASE_URL: setting('a postgres:// URL', (text) =>
    /^postgres(ql)?:\/\//.test(text) ? text : undefined,
  ),
});

const BusSettings = CommonSettings.extend({ ...DatabaseSettings.shape, ...TapSettings.shape });

/** All that a service on the bus reads, given its own settings and their checks. */
export function withBusSettings(own?: z.ZodObject): typeof BusSettings {
  const checks = (own?.def.checks ?? []) as z.core.$ZodCheck<object>[];
  const shape: object = { ...own?.shape };
  return BusSettings.extend(shape).check(...checks);
}
