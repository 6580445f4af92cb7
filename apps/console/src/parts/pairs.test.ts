import { expect, it } from 'vitest';
import { faultInPairs, pairsOf, textOfPairs } from './pairs.ts';

it('reads pairs as they are pasted, and gives back what it wrote', () => {
  const pairs = pairsOf('\uFEFF Tier = front\r\n\r\nsubject=cn=desk, ou=a\r\nempty=');
  expect(pairs).toEqual([
    ['tier', 'front'],
    ['subject', 'cn=desk, ou=a'],
    ['empty', ''],
  ]);
  expect(pairsOf(textOfPairs(pairs))).toEqual(pairs);
});

it('names a line that is no pair, and a key that would be lost', () => {
  expect(faultInPairs('a=1\ntier: front')).toContain('"tier: front"');
  expect(faultInPairs('a=1\nA=2')).toBe('a is given twice.');
  expect(faultInPairs('a=1\nA=2', true)).toBe('');
});
