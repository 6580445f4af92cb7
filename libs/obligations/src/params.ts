import { messageOf } from '@handfast/errors';
import { RE2JS } from 're2js';
import { z } from 'zod';
import { clockOf, WEEKDAYS } from './time-window.ts';

// The parameters of each obligation that the gateway meets itself, brought to one form. They are
// strict: a misspelt parameter would otherwise promise a protection that nothing gives.

const MAX_PATTERN_LENGTH = 1_024;
/** Matching takes time in proportion to the text and to the compiled pattern. */
const MAX_PATTERN_PROGRAM = 2_000;
const MAX_SECONDS = 10 * 366 * 86_400;

export const WINDOW_SECONDS = { second: 1, minute: 60, hour: 3_600, day: 86_400 } as const;

const numeric = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess(
    (value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value),
    schema,
  ) as z.ZodType<z.output<Schema>>;

const Keyword = z.string().trim().toLowerCase();
const Count = numeric(z.int().min(0));
const Seconds = numeric(z.int().min(1).max(MAX_SECONDS));
const Cents = numeric(z.number().min(0).max(1e12)).transform((usd) => Math.round(usd * 100));
/** Under an agreement, `caller` counts across all its callees. Otherwise the two are the same. */
const Per = Keyword.pipe(z.enum(['connection', 'caller']))
  .transform((per) => (per === 'caller' ? per : undefined))
  .optional();
const Fields = z.array(z.string().trim().min(1).max(256)).max(256);

const Pattern = z
  .string()
  .max(MAX_PATTERN_LENGTH)
  .transform((source, context) => {
    try {
      const pattern = RE2JS.compile(source);
      if (pattern.matches('')) throw new Error('it matches empty text');
      if (pattern.programSize() > MAX_PATTERN_PROGRAM)
        throw new Error(`it is over the limit of ${MAX_PATTERN_PROGRAM} instructions`);
      return pattern;
    } catch (error) {
      context.addIssue({
        code: 'custom',
        message: `not a usable RE2 pattern: ${messageOf(error)}`,
      });
      return z.NEVER;
    }
  });

const Zone = z
  .string()
  .trim()
  .refine((zone) => {
    try {
      return Boolean(clockOf(zone));
    } catch {
      return false;
    }
  }, 'expected a time zone, such as Europe/Paris');

const Weekday = Keyword.regex(
  /^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?$/,
  'expected a day, such as Mon',
).transform((name) => name.charAt(0).toUpperCase() + name.slice(1, 3));

const RateLimit = z
  .strictObject({
    max: Count,
    window: Keyword.pipe(z.enum(['second', 'minute', 'hour', 'day'])),
    max_requests_per_minute: Count,
    max_requests_per_hour: Count,
    max_requests_per_day: Count,
  })
  .partial()
  .extend({ per: Per })
  .refine(
    ({ per: _, ...params }) =>
      Object.keys(params).length > 0 && 'max' in params === 'window' in params,
    'expected max and window, or max_requests_per_minute, _hour or _day',
  )
  .transform(({ max, window = 'hour', per, ...named }) => ({
    per,
    limits: [
      { max, seconds: WINDOW_SECONDS[window] },
      { max: named.max_requests_per_minute, seconds: WINDOW_SECONDS.minute },
      { max: named.max_requests_per_hour, seconds: WINDOW_SECONDS.hour },
      { max: named.max_requests_per_day, seconds: WINDOW_SECONDS.day },
    ].flatMap(({ max, seconds }) => (max === undefined ? [] : { max, seconds })),
  }));

const Consent = z.strictObject({
  max_age_seconds: numeric(z.int().min(0).max(MAX_SECONDS)).default(0),
  prompt: z.string().max(500).optional(),
});

const AuditLevel = z.strictObject({
  level: Keyword.pipe(z.enum(['minimal', 'standard', 'verbose'])).default('verbose'),
});

export const PARAMS = {
  redact_fields: z.strictObject({ fields: Fields.min(1) }),
  // ARP's catalog says `allowlist` and its SDK `fields`.
  redact_fields_except: z
    .strictObject({ fields: Fields, allowlist: Fields })
    .partial()
    .refine((params) => Object.keys(params).length === 1, 'expected either fields or allowlist')
    .transform(({ fields, allowlist }) => ({ fields: fields ?? allowlist ?? [] })),
  redact_regex: z.strictObject({
    pattern: Pattern,
    replacement: z.string().max(64).default('[redacted]'),
  }),
  insert_watermark: z.record(z.string(), z.unknown()).transform((mark) => ({ mark })),
  no_downstream_share: z.strictObject({}),
  rate_limit: RateLimit,
  spend_cap_per_txn: z
    .strictObject({ max_usd: Cents, per: Per })
    .transform((cap) => ({ cents: cap.max_usd })),
  spend_cap_window: z
    .strictObject({ max_usd: Cents, window_seconds: Seconds, per: Per })
    .transform((cap) => ({ cents: cap.max_usd, seconds: cap.window_seconds, per: cap.per })),
  time_window: z
    .strictObject({
      days: z
        .array(Weekday)
        .min(1)
        .default([...WEEKDAYS]),
      start_hour: numeric(z.int().min(0).max(23)).default(0),
      end_hour: numeric(z.int().min(0).max(24)).default(24),
      timezone: Zone.default('UTC'),
    })
    .refine((hours) => hours.start_hour !== hours.end_hour, 'start_hour and end_hour must differ'),
  require_principal_confirmation: Consent,
  require_fresh_consent: Consent,
  notify_principal: z.object({}),
  require_dpop: z.strictObject({}),
  delete_after: z.strictObject({ ttl_seconds: Seconds }),
  audit_level: AuditLevel,
  log_audit_level: AuditLevel,
};
