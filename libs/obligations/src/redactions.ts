import { isObject } from '@handfast/a2a';
import { digitsOf } from '@handfast/json';
import type { RE2JS } from 're2js';

// The three redactions, on JSON values. None changes what it is given.

/** A redaction cannot vouch for this content, so none of it may be shown. */
export class Uninspectable extends Error {}

/** Deletes dot paths, through arrays too. A key that has dots itself is matched as well. */
export function withoutFields(value: unknown, paths: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutFields(item, paths));
  if (!isObject(value) || paths.length === 0) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => !paths.includes(key))
      .map(([key, member]) => {
        const below = paths.flatMap((path) =>
          path.startsWith(`${key}.`) ? path.slice(key.length + 1) : [],
        );
        return [key, withoutFields(member, below)];
      }),
  );
}

/** Keeps these top-level keys, of each row if it is a list. A bare value is under no key. */
export function onlyFields(value: unknown, keys: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => onlyFields(item, keys));
  if (!isObject(value)) throw new Uninspectable('it has no fields to choose from');
  return Object.fromEntries(Object.entries(value).filter(([key]) => keys.includes(key)));
}

export interface Replacement {
  pattern: RE2JS;
  replacement: string;
}

/**
 * RE2 finds one match in linear time. Finding all can take longer, with a pattern that reads far
 * ahead for each, so `checkBudget` is called between matches.
 */
export function replaced(text: string, rule: Replacement, checkBudget: () => void): string {
  const matcher = rule.pattern.matcher(text);
  let [result, from] = ['', 0];
  while (matcher.find()) {
    checkBudget();
    result += text.slice(from, matcher.start()) + rule.replacement;
    from = matcher.end();
  }
  return result + text.slice(from);
}

/** Rewrites every string, key and number. A number that changes becomes text. */
export function withEachText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  const digits = typeof value === 'number' ? `${value}` : digitsOf(value);
  if (digits) {
    const text = change(digits);
    return text === digits ? value : text;
  }
  if (Array.isArray(value)) return value.map((item) => withEachText(item, change));
  if (!isObject(value)) return value;
  const changed = Object.fromEntries(
    Object.entries(value).map(([key, member]) => [change(key), withEachText(member, change)]),
  );
  if (!isObject(changed)) throw new Uninspectable('a redacted key would make it read as a number');
  return changed;
}
