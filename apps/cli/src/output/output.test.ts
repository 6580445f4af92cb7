import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { escapeText } from './escape.ts';
import { fields, table } from './table.ts';
import { formatTime, indented } from './text.ts';

describe('escapeText', () => {
  it.each([
    ['a terminal sequence', '\x1b[2J', '\\u001b[2J'],
    ['its one-character form', '\x9b2J', '\\u009b2J'],
    ['line ends', 'a\r\nb\u2028', 'a\\u000d\\u000ab\\u2028'],
    ['bidi overrides and isolates', '\u202eab\u2066', '\\u202eab\\u2066'],
    ['an invisible tag', '\u{e0041}', '\\udb40\\udc41'],
    ['a lone surrogate', '\ud800', '\\ud800'],
  ])('shows %s as text', (_, text, shown) => {
    expect(escapeText(text)).toBe(shown);
  });

  it('leaves the letters of any script alone', () => {
    expect(escapeText('Zoë שלום 請求 🙂 a\\b')).toBe('Zoë שלום 請求 🙂 a\\b');
  });

  it('keeps the value of JSON, and changes nothing the second time', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (text) => {
        const escaped = escapeText(JSON.stringify(text));
        expect(JSON.parse(escaped)).toBe(text);
        expect(escapeText(escaped)).toBe(escaped);
      }),
      { seed: 1, examples: [['\\\x7f\u202e\u{e0041}']] },
    );
  });
});

describe('table', () => {
  it('aligns columns by their escaped text, with no trailing space', () => {
    const rows = [
      ['a\nb', 'active'],
      ['c', ''],
    ];
    expect(table(['NAME', 'STATUS'], rows).split('\n')).toEqual([
      'NAME      STATUS',
      'a\\u000ab  active',
      'c',
    ]);
  });
});

it('leaves out fields that have no value', () => {
  expect(fields({ Name: 'ada', Description: undefined, DID: 'did:web:ada.agent' })).toEqual([
    'Name:  ada',
    'DID:   did:web:ada.agent',
  ]);
});

it('sets in every line of a block', () => {
  expect(indented('permit (\n\tprincipal\n);')).toEqual(['  permit (', '    principal', '  );']);
});

it('shows times in UTC', () => {
  expect(formatTime('2030-01-31T00:30:05.123+01:00')).toBe('2030-01-30 23:30:05 UTC');
});
