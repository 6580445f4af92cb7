import { expect, it } from 'vitest';
import { revealed } from './words.ts';

it('reveals every character that sets the direction of text, and leaves the letters', () => {
  expect(revealed('\u05d0\u200e\u200f\u061c\u202e\u2067b')).toBe(
    '\u05d0\\u{200e}\\u{200f}\\u{61c}\\u{202e}\\u{2067}b',
  );
});
