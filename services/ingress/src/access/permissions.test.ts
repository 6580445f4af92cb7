import type { ROUTES } from '@handfast/admin-api';
import { ListOwnedAgents } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { expect, it } from 'vitest';
import { permissionsOf } from './permissions.ts';

const OWN = 'did:web:example.com:id:billing';

const bus: any = {
  async call(contract: unknown) {
    if (contract === ListOwnedAgents) return { dids: [OWN] };
    throw new HandfastError('not_found', 'There is no such thing.');
  },
};

const ask = (operation: keyof typeof ROUTES, about: Record<string, unknown>) =>
  permissionsOf(bus, { roles: ['owner'], owners: ['finance'] } as any, [{ operation, about }]);

it.each([
  ['canCall', { from: OWN }],
  ['addAgent', { owner: 'finance' }],
  ['listPeers', { limit: 1 }],
] as const)(
  'says no to %s, if the question lacks what its rule reads',
  async (operation, about) => {
    expect(await ask(operation, about)).toEqual([false]);
  },
);

it('judges an agreement that has no name yet by its agents', async () => {
  expect(await ask('setAgreement', { agents: { owner: 'finance' } })).toEqual([true]);
  expect(await ask('setAgreement', { agents: { owner: 'sales' } })).toEqual([false]);
});
