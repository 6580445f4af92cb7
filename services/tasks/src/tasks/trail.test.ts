import { expect, it } from 'vitest';
import { hasRecorded } from './trail.ts';

it('tells a step whose commit went through from an earlier one like it', () => {
  const step: any = { status: { state: 'TASK_STATE_WORKING' } };
  const after = ({ trail }, progress) => ({ trail: { progress, earlier: trail } });
  const earlier = after({ trail: null }, step);
  expect(hasRecorded(earlier, earlier, [step])).toBe(false);
  expect(hasRecorded(after(earlier, {}), earlier, [step])).toBe(false);
  expect(hasRecorded(after(earlier, structuredClone(step)), earlier, [step])).toBe(true);
});
