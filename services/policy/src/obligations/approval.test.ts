import { specify, TIME } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { approvalDecider } from './approval.ts';

const given = specify(approvalDecider);
const [connectionId, taskId, expiresAt] = ['conn_test', 't', '2030-01-02T00:00:00.000Z'];
const held = given().recorded({
  type: 'ApprovalRequested',
  data: { connectionId, taskId, expiresAt },
});
const answer = (outcome: any, now = TIME) => ({ id: 'd', outcome, now });

it.each(['approved', 'refused'])('records %s, and no answer after it', (outcome) => {
  const settled = held
    .when(answer(outcome, '2030-01-01T23:59:59.999Z'))
    .gives({ type: 'ApprovalSettled', data: { decisionId: 'd', connectionId, taskId, outcome } });
  expect(settled.state?.status).toBe(outcome);
  settled.when(answer('approved')).givesNothing();
  settled.when(answer('refused')).givesNothing();
});

it('takes an answer that comes too late as the expiry', () => {
  held.when(answer('approved', expiresAt)).gives({ data: { outcome: 'expired' } });
});

it('knows no call that was decided without being held', () => {
  given().when(answer('approved')).refuses('approval_not_found');
  given()
    .recorded({ type: 'DecisionMade', data: {} })
    .when(answer('approved'))
    .refuses('approval_not_found');
});
