import { expect, it } from 'vitest';
import { lineOf } from './lines.ts';

const wording = { name: (did: string) => did.toUpperCase(), time: (at: string) => `<${at}>` };

it.each([
  [
    'ConnectionRevoked',
    { by: 'partner', reason: 'declined' },
    'Connection revoked',
    'Declined · By the partner',
  ],
  [
    'ConnectionRevoked',
    { by: 'owner', reason: 'superseded_by:conn_x' },
    'Connection renewed',
    undefined,
  ],
  ['BearerRetired', { overlapUntil: 'noon' }, 'Bearer rotated', 'The old one works until <noon>'],
  [
    'CallDecided',
    { decision: 'deny', reason: 'connection_suspended', underWay: true },
    'Work under way',
    'Connection suspended',
  ],
  [
    'CallDecided',
    { decision: 'allow', observed: { reason: 'token_missing' } },
    'Call',
    'Would be denied: token missing',
  ],
  [
    'GuardrailSet',
    { version: 2, agent: 'billing', observe: true },
    'Guardrail observed',
    'Version 2, on BILLING',
  ],
  [
    'AgreementSet',
    {
      version: 1,
      agents: { owner: 'finance', names: ['billing'] },
      peers: { owner: 'care', labels: { tier: 'front' } },
    },
    'Agreement made',
    'Lets agents of care with tier=front call billing of finance',
  ],
  ['SomethingNewHappened', {}, 'Something new happened', undefined],
])('words %s %j', (type, data, title, detail) => {
  const line = lineOf({ type, data }, wording);
  expect([line[0], line[1]]).toEqual([title, detail]);
});
