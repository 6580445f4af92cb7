import type { Agreement } from '@handfast/contracts';
import { expect, it } from 'vitest';
import { moveFor, type PairState } from './pair.ts';

const agreement = { name: 'team', version: 2 } as Agreement;
const held = { id: 'conn_held', name: 'team', version: 2, expires: '2030-02-01T00:00:00Z' };
const expired = { ...held, expires: '2030-01-01T00:00:00Z' };
const KEEP = { type: 'keep' };
const RENEW = { type: 'sign', agreement, replaces: held.id };
const end = (reason: string) => ({ type: 'end', connectionId: held.id, reason });

it.each<[string, Partial<PairState>, object, object?]>([
  ['has no connection', {}, { type: 'sign', agreement }, KEEP],
  ['has no agreement', { agreement: null }, KEEP],
  ['has an explicit connection', { explicit: 'conn_own' }, KEEP],
  ['was stopped', { stop: 'conn_old' }, KEEP],
  ["holds today's terms", { held }, KEEP],
  ["holds today's terms beside explicit ones", { held, explicit: 'conn_own' }, KEEP],
  ['holds an earlier version', { held: { ...held, version: 1 } }, RENEW],
  ["holds another agreement's terms", { held: { ...held, name: 'zone' } }, RENEW],
  ['holds expired terms', { held: expired }, RENEW],
  [
    'holds expired terms beside explicit ones',
    { held: expired, explicit: 'conn_own' },
    end('explicit_connection'),
  ],
  ['holds terms, and has left the group', { held, agreement: null }, end('agreement_ended')],
  ['holds terms, and was stopped', { held: expired, stop: 'conn_own' }, end('pair_stopped')],
])('settles a pair that %s', (_, differences, atCall, atChange = atCall) => {
  const state = { agreement, explicit: null, stop: null, held: null, signed: 0, ...differences };
  const now = new Date(expired.expires);
  expect([moveFor(state, 'call', now), moveFor(state, 'change', now)]).toEqual([atCall, atChange]);
});
