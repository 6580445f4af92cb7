import type { z } from 'zod';

const KINDS: Partial<Record<string, string>> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'an object',
  record: 'an object',
  string: 'text',
};

const FORMATS: Partial<Record<string, string>> = {
  date: 'a date, such as 2030-01-31',
  datetime: 'a time, such as 2030-01-31T12:00:00Z',
  url: 'a URL',
};

const UNITS: Partial<Record<string, string>> = { array: 'item', string: 'character' };

function boundOf(words: string, bound: number | bigint, origin: string): string {
  const unit = UNITS[origin];
  return `use ${words} ${bound}${unit ? ` ${unit}${bound === 1 ? '' : 's'}` : ''}`;
}

/** Says what to give, for a person, where a schema has no words of its own. */
export const plainIssues: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'give a value';
  switch (issue.code) {
    case 'invalid_type':
      return `use ${KINDS[issue.expected] ?? issue.expected}`;
    case 'too_small':
      if (issue.minimum === 1 && UNITS[issue.origin])
        return issue.origin === 'array' ? 'give at least one' : 'give a value';
      return boundOf(issue.inclusive ? 'at least' : 'more than', issue.minimum, issue.origin);
    case 'too_big':
      return boundOf(issue.inclusive ? 'at most' : 'less than', issue.maximum, issue.origin);
    case 'invalid_value':
      return `use ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}`;
    case 'invalid_format':
      return FORMATS[issue.format] && `use ${FORMATS[issue.format]}`;
    default:
      return undefined;
  }
};
