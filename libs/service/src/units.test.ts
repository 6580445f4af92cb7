import { expect, it } from 'vitest';
import { formatDuration, formatSize, parseDuration, parseSize } from './units.ts';

it.each([
  ['30d', 2_592_000_000],
  [' 30 Days\r\n', 2_592_000_000],
  ['1.5h', 5_400_000],
  ['250ms', 250],
  ['2 min', 120_000],
  ['0s', 0],
  ['30', undefined],
  ['-1s', undefined],
  ['3 months', undefined],
  ['', undefined],
])('reads the duration %j as %s', (text, expected) => {
  expect(parseDuration(text)).toBe(expected);
});

it.each([
  ['10MiB', 10_485_760],
  ['10 mb', 10_000_000],
  ['2GiB', 2_147_483_648],
  ['64Ki', 65_536],
  ['1024', 1024],
  ['1,024', undefined],
  ['big', undefined],
])('reads the size %j as %s', (text, expected) => {
  expect(parseSize(text)).toBe(expected);
});

it('writes a limit in its largest whole unit', () => {
  expect([604_800_000, 5_400_000, 1_500].map(formatDuration)).toEqual(['7d', '90m', '1500ms']);
  expect([2 ** 34, 1_536 * 2 ** 20, 1_000].map(formatSize)).toEqual(['16GiB', '1536MiB', '1000']);
});
