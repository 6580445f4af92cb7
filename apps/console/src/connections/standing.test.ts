import { expect, it } from 'vitest';
import { canExpire, isRenewable, standingOf, successorOf } from './standing.ts';

const ACTIVE = {
  status: 'active',
  reason: null,
  countersigner: 'did:key:bo',
  replacedBy: null,
  bearerRetiredAt: null,
  isUnconfirmed: false,
} as const;
const [PAST, NOW, LATER] = ['2030-01-01', '2030-01-02', '2030-01-03'];
const renewed = { status: 'revoked', reason: 'superseded_by:conn_9zmv_VojX' } as const;

it.each([
  ['active', { bearerRetiredAt: LATER }, true, true],
  ['bearer_stopped', { bearerRetiredAt: PAST }, true, true],
  ['blocked', { barredAgent: { did: 'did:key:al', status: 'suspended' } }, true, true],
  ['unconfirmed', { isUnconfirmed: true }, true, true],
  ['expired', { status: 'expired' }, true, true],
  ['expired', { status: 'expired', countersigner: null }, false, true],
  ['overtaken', { status: 'expired', countersigner: null, reason: 'overtaken' }, false, false],
  ['renewed', renewed, false, false],
  ['rotated', { ...renewed, bearerRetiredAt: PAST }, false, false],
  ['revoked', { status: 'revoked', reason: 'user_requested' }, false, false],
  ['withdrawn', { status: 'revoked', reason: 'user_requested', countersigner: null }, false, false],
  ['ended', { status: 'revoked', reason: 'agreement_ended' }, false, false],
] as const)('is %s with %o', (standing, changes, renewable, expiring) => {
  const connection = { ...ACTIVE, ...changes };
  expect(standingOf(connection, Date.parse(NOW))).toBe(standing);
  expect([isRenewable(connection), canExpire(connection)]).toEqual([renewable, expiring]);
});

it("finds a successor's id whole in a reason", () => {
  expect(successorOf({ ...ACTIVE, ...renewed })).toBe('conn_9zmv_VojX');
});
