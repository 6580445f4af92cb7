import { setImmediate as nextTurn } from 'node:timers/promises';
import { metrics } from '@opentelemetry/api';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Background } from './background.ts';

let background;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  background = new Background('test', { warn() {} });
});
afterEach(async () => {
  await background.stop();
  vi.useRealTimers();
});

/** How often the step ran in this much time. */
async function runsIn(ms, step) {
  const before = step.mock.calls.length;
  for (let passed = 0; passed < ms; passed += 50) {
    await vi.advanceTimersByTimeAsync(50);
    await nextTurn();
    await nextTurn();
  }
  return step.mock.calls.length - before;
}

it('slows an idle job once the logs are still, and only until they move', async () => {
  const step = vi.fn(async () => 'idle');
  background.repeat('job', { everyMs: 500 }, step);
  await runsIn(2_200, step);
  expect(await runsIn(40_000, step)).toBe(2);

  background.stir();
  expect(await runsIn(100, step)).toBe(1);
  expect(await runsIn(1_000, step)).toBe(2);
});

it('counts the lag of a job that stalls from when it was stirred, not from its idle beat', async () => {
  const addCallback = vi.fn();
  const meter = vi.spyOn(metrics, 'getMeter');
  meter.mockReturnValue({ createObservableGauge: () => ({ addCallback }) });
  const step = vi.fn(async () => 'idle');
  background.repeat('job', { everyMs: 500 }, step);
  meter.mockRestore();
  await runsIn(2_200, step);

  step.mockImplementationOnce(() => new Promise((resolve) => setTimeout(resolve, 4_000)));
  background.stir();
  await runsIn(3_500, step);
  const observe = vi.fn();
  addCallback.mock.calls[0][0]({ observe });
  await runsIn(1_000, step);
  expect(observe.mock.calls[0][0]).toBeCloseTo(3, 0);
});

it('keeps the pace of a job that is waiting for something, or failing', async () => {
  const waiting = vi.fn(async () => false);
  const failing = vi.fn(async () => Promise.reject(new Error('away')));
  background.repeat('waiting', { everyMs: 500 }, waiting);
  background.repeat('failing', { everyMs: 500 }, failing);
  await runsIn(2_200, waiting);
  expect(await runsIn(5_000, waiting)).toBe(10);
  expect(await runsIn(5_000, failing)).toBe(10);
});
