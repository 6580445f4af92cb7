import { expect, it } from 'vitest';
import { stepsOf } from './succession.ts';

const expires = '2030-01-02T00:00:00.000Z';
const later = '2030-01-03T00:00:00.000Z';

it.each([
  ['the gateway accepts more time', true, later, 86_400],
  ['a person accepts a new bearer', undefined, expires, 86_400],
  ['a person accepts more time', undefined, later, undefined],
])("keeps the lifetime of a partner's grant, or not, when %s", (_, unattended, until, kept) => {
  const terms = { connection_id: 'conn_old', subject: 'did:web:far', expires };
  const createdAt = '2030-01-01T00:00:00.000Z';
  const old: any = { terms, kind: 'remote', partner: terms.subject, createdAt };
  const accept: any = { offered: { terms: { ...terms, expires: until } }, unattended };
  const [{ offered }] = stepsOf({ old, accept, now: new Date(createdAt) });
  expect(offered.lifetimeSeconds).toBe(kept);
});
