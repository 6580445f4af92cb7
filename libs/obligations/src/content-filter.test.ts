import { parseExact, stringifyJson } from '@handfast/json';
import { expect, it } from 'vitest';
import { ReplyFilter } from './index.ts';

const LONG = '4111111111111111113';
const pattern = (text: string, rest = {}) => ({
  type: 'redact_regex',
  params: { pattern: text, ...rest },
});

function shown(obligation, part: string) {
  const filter = ReplyFilter.of([obligation], { connection_id: 'c', caller: 'b', task_id: 't' });
  const message = { messageId: 'm', role: 'ROLE_AGENT', parts: [parseExact(part)] };
  return stringifyJson(filter.message(message).parts[0]);
}

it('matches the digits of a long number, and nothing of how it is carried', () => {
  expect(shown(pattern('1113$'), `{"data":${LONG}}`)).toBe('{"data":"411111111111111[redacted]"}');
  expect(shown(pattern('number'), `{"data":${LONG}}`)).toBe(`{"data":${LONG}}`);
});

it('keeps the digits in text that it rewrites', () => {
  const obligation = { type: 'redact_fields', params: { fields: ['secret'] } };
  expect(shown(obligation, `{"text":"[{\\"secret\\": 1}, ${LONG}]"}`)).toBe(
    `{"text":"[{},${LONG}]"}`,
  );
});

it('treats a long number as a bare value', () => {
  const allowList = { type: 'redact_fields_except', params: { allowlist: ['name'] } };
  expect(shown(allowList, `{"data":${LONG}}`)).toContain('withheld');
  const mark = { type: 'no_downstream_share', params: {} };
  expect(shown(mark, `{"data":${LONG}}`)).toBe(`{"data":${LONG}}`);
});

it('makes no number of a string by redacting its key', () => {
  const part = '{"data":{"\\u0000xnumber":"1"}}';
  expect(shown(pattern('x', { replacement: '' }), part)).toContain('withheld');
});
