import { expect, it } from 'vitest';
import { troubleIn } from './trouble.ts';

const WELL = { down: [], sealing: null, vault: null };
const [sealing, vault] = ['It is behind.', 'Vault is sealed.'];

it.each([
  [{}, undefined],
  [{ vault }, { title: 'Vault cannot be used', text: vault }],
  [
    { down: ['tasks'], vault },
    { title: 'Not answering: tasks', text: expect.stringMatching(/again\. Vault is sealed\.$/) },
  ],
  [
    { down: ['tasks', 'policy'], sealing, vault },
    {
      title: 'The ledger is not sealing',
      text: 'It is behind. Not answering: tasks, policy. Vault is sealed.',
    },
  ],
])('hides no trouble behind a worse one: %j', (status, trouble) => {
  expect(troubleIn({ ...WELL, ...status })).toEqual(trouble);
});
