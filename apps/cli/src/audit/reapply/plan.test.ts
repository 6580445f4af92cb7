import { expect, it } from 'vitest';
import { History } from './history.ts';
import { planOf } from './plan.ts';

type Event = [type: string, data: object];

function planFor(lost: Event[], kept: Event[] = []) {
  const entries = [...kept, ...lost].map(
    ([type, data], index) =>
      ({ id: `${index}`, index, kind: 'admin', time: '', type, data }) as const,
  );
  return planOf(new History(entries, entries.slice(kept.length))).map(({ what }) => what);
}

const on = (type: string, connectionId: string, more = {}): Event => [
  type,
  { connectionId, by: 'owner', ...more },
];
const proposed = (id: string, policy: string, more = {}) =>
  on('ConnectionProposed', id, { kind: 'hosted', terms: { cedar_policies: [policy] }, ...more });
const renewed = on('ConnectionRevoked', 'a', { reason: 'superseded_by:b' });

it('leaves out what was undone, but only by the side that did it', () => {
  const suspended = on('ConnectionSuspended', 'a');
  expect(planFor([suspended, on('ConnectionResumed', 'a')])).toEqual([]);
  expect(planFor([suspended, on('ConnectionResumed', 'a', { by: 'partner' })])).toEqual([
    'Suspend a',
  ]);
});

it('takes a suspension and its end to be of one line, across a renewal', () => {
  const lost = [on('ConnectionSuspended', 'a'), renewed, on('ConnectionResumed', 'b')];
  expect(planFor(lost)).toEqual([]);
});

it('ends only the bearer of a renewal on the same terms, and the terms of any other', () => {
  const after = (policy: string) =>
    planFor([proposed('b', policy), renewed], [proposed('a', 'wide')]);
  expect([after('wide'), after('narrow')]).toEqual([
    ['Replace the bearer of a'],
    ['Renew a on other terms'],
  ]);
});

it('does not stop a pair whose connection only followed its agreement', () => {
  const kept = [proposed('a', 'wide', { agreement: { name: 'teams' } })];
  const after = (reason: string) => planFor([on('ConnectionRevoked', 'a', { reason })], kept);
  expect([after('agreement_removed'), after('user_requested')]).toEqual([[], ['Revoke a']]);
});

it('repeats a freeze as one, and not its suspensions', () => {
  const frozen: Event[] = [
    ['PartnerFrozen', { did: 'did:key:z' }],
    on('ConnectionSuspended', 'a', { frozen: true }),
  ];
  expect(planFor(frozen)).toEqual(['Freeze the partner did:key:z']);
  expect(planFor([...frozen, ['PartnerUnfrozen', { did: 'did:key:z' }]])).toEqual([]);
});

it('erases after the holds that were released, and before those that were placed', () => {
  const lost = [
    on('TaskErased', 'a'),
    on('LegalHoldReleased', 'a', { id: 'old' }),
    on('InputsErased', 'a'),
    on('LegalHoldPlaced', 'a', { id: 'new' }),
    on('InputsErased', 'b', { only: 'message' }),
  ];
  expect(planFor(lost)).toEqual([
    'Release the legal hold old',
    'Erase content of a',
    'Place the legal hold new',
  ]);
});

it('lists a type of record that it does not know', () => {
  expect(
    planFor([
      ['constructor', {}],
      ['SomethingNew', {}],
    ]),
  ).toEqual(['constructor', 'SomethingNew']);
});

it('refuses a held call that was refused or withdrawn', () => {
  const settled = ['approved', 'refused', 'expired', 'withdrawn'].map((outcome): Event => [
    'ApprovalSettled',
    { decisionId: outcome, outcome },
  ]);
  expect(planFor(settled)).toEqual([
    'Refuse the held call refused',
    'Refuse the held call withdrawn',
  ]);
});
