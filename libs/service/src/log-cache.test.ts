import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { LogCache } from './log-cache.ts';

let cache, notify, seek, ask;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] });
  seek = vi.fn(async () => ({ position: 1, id: 'a' }));
  ask = vi.fn(async () => 'old');
  const bus = { call: seek, onNotice: (_, listener) => (notify = listener) };
  cache = new LogCache(bus, 'identity', 10);
});
afterEach(() => vi.useRealTimers());

/** Reads once a second, and gives the last answer. */
async function readFor(seconds) {
  let answer;
  for (let second = 0; second < seconds; second += 1) {
    await vi.advanceTimersByTimeAsync(1_000);
    answer = await cache.get('agent', ask);
  }
  return answer;
}

it('asks only once a minute while the log stands still', async () => {
  await readFor(2);
  ask.mockClear();
  await readFor(130);
  expect(ask).toHaveBeenCalledTimes(2);
});

it('forgets at a notice', async () => {
  await readFor(2);
  ask.mockResolvedValue('new');
  notify();
  expect(await cache.get('agent', ask)).toBe('new');
});

it.each([
  ['the log has grown', () => seek.mockResolvedValue({ position: 2, id: 'b' })],
  ['the log has been restored', () => seek.mockResolvedValue({ position: 1, id: 'b' })],
  ['the log cannot be read', () => seek.mockRejectedValue(new Error('away'))],
  ['the look hangs', () => seek.mockReturnValue(new Promise(() => {}))],
  ['the answer is doubted', () => cache.doubt()],
  ['nothing is read meanwhile', () => vi.advanceTimersByTime(5_000)],
])('asks again within five seconds, with no notice, if %s', async (_, change) => {
  await readFor(10);
  ask.mockResolvedValue('new');
  change();
  expect(await readFor(5)).toBe('new');
});

it('keeps no failure', async () => {
  await readFor(2);
  await expect(cache.get('other', () => Promise.reject(new Error('away')))).rejects.toThrow('away');
  expect(await cache.get('other', ask)).toBe('old');
});
