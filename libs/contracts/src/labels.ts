import { portable } from '@handfast/json';
import { z } from 'zod';

const MAX_LABELS = 32;

const LabelKey = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9._/-]{0,62}$/, 'expected up to 63 letters, digits and . _ / -');

/** YAML reads `tier: 1` and `public: true` as a number and a boolean. */
const LabelValue = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? `${value}` : value),
  portable(
    z
      .string()
      .trim()
      .max(63)
      .regex(/^\P{Cc}*$/u, 'expected no control characters'),
  ),
);

export const Labels = z
  .record(LabelKey, LabelValue)
  .refine(
    (labels) => Object.keys(labels).length <= MAX_LABELS,
    `the limit is ${MAX_LABELS} labels`,
  );
export type Labels = Record<string, string>;

/** As a query writes it. A key alone asks for any value, and is read as null. */
export function readLabelFilter(text: string): [key: string, value: string | null][] {
  return text
    .split(',')
    .filter((item) => item.trim())
    .map((item) => {
      const [key = '', ...value] = item.split('=');
      return [key.trim().toLowerCase(), value.length > 0 ? value.join('=').trim() : null];
    });
}
