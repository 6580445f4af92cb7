import { expect, it } from 'vitest';
import { approvalDecider } from './approval.ts';

const pending = {
  connectionId: 'conn_test',
  expiresAt: '2030-01-02T00:00:00.000Z',
  status: 'pending',
};
const answer = (approval, now) =>
  approvalDecider
    .decide(approval, { id: 'd', outcome: 'approved', now })
    .map(({ data }) => data.outcome);

it('takes an answer only in time, and only the first', () => {
  expect(answer(pending, '2030-01-01T23:59:59.999Z')).toEqual(['approved']);
  expect(answer(pending, pending.expiresAt)).toEqual(['expired']);
  expect(answer({ ...pending, status: 'refused' }, '2030-01-01T00:00:00.000Z')).toEqual([]);
});
