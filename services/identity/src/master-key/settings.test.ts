import { readSettings } from '@handfast/service';
import { expect, it } from 'vitest';
import { MASTER_KEY_CHECKS, MasterKeySettings } from './settings.ts';

const read = (given: Record<string, string>) =>
  readSettings(MasterKeySettings.check(...MASTER_KEY_CHECKS), given);
const local = { HANDFAST_MASTER_KEY: 'ab'.repeat(32) };
const vault = {
  HANDFAST_VAULT_KEY: 'transit/k',
  VAULT_ADDR: 'https://v.example',
  VAULT_TOKEN: 't',
};

it.each([
  [{}, /^HANDFAST_MASTER_KEY is not set\.$/],
  [{ HANDFAST_MASTER_KEY: 'short' }, /^HANDFAST_MASTER_KEY must be 32 random[^.]*\.$/],
  [{ ...local, ...vault }, /left out beside HANDFAST_VAULT_KEY/],
  [{ ...local, HANDFAST_PREVIOUS_MASTER_KEY: 'short' }, /^HANDFAST_PREVIOUS_MASTER_KEY must/],
  [{ ...local, HANDFAST_PREVIOUS_VAULT_KEY: 'transit/k' }, /^VAULT_ADDR is not set/],
  [{ ...local, HANDFAST_VAULT_SIGNS: 'ledger' }, /unless HANDFAST_VAULT_KEY is set/],
  [{ ...vault, HANDFAST_VAULT_KEY: 'handfast' }, /^HANDFAST_VAULT_KEY must be MOUNT\/NAME[^.]*\.$/],
  [{ ...vault, HANDFAST_VAULT_KEY: 'transit/../sys' }, /MOUNT\/NAME/],
  [{ ...vault, HANDFAST_VAULT_SIGNS: 'agents' }, /must be ledger, owners/],
  [{ ...vault, VAULT_ADDR: 'vault:8200' }, /^VAULT_ADDR must be an http/],
  [{ ...vault, VAULT_TOKEN: '' }, /^VAULT_TOKEN is not set/],
])('names what is wrong (%#)', (given, complaint) => {
  expect(() => read(given)).toThrow(complaint);
});

it('takes values as people type them', () => {
  const typed = {
    HANDFAST_VAULT_KEY: ' /teams/transit/k/ ',
    HANDFAST_VAULT_SIGNS: 'Ledger, owners,',
  };
  expect(read({ ...vault, ...typed, VAULT_TOKEN: 't\r\n' })).toMatchObject({
    HANDFAST_VAULT_KEY: 'teams/transit/k',
    HANDFAST_VAULT_SIGNS: ['ledger', 'owners'],
    VAULT_TOKEN: 't',
  });
});

it("leaves alone Vault's variables that are meant for other programs", () => {
  expect(() => read({ ...local, VAULT_ADDR: 'unix:///agent.sock' })).not.toThrow();
});
