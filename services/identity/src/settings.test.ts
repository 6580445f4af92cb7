import { readSettings } from '@handfast/service';
import { expect, it } from 'vitest';
import { Settings } from './settings.ts';

const url = { HANDFAST_PUBLIC_URL: 'https://gateway.example' };
const local = { HANDFAST_MASTER_KEY: 'ab'.repeat(32) };
const vault = {
  HANDFAST_VAULT_KEY: 'transit/k',
  VAULT_ADDR: 'https://v.example',
  VAULT_TOKEN: 't',
};
const oidc = {
  HANDFAST_OIDC_ISSUER: 'https://login.example',
  HANDFAST_OIDC_CLIENT_ID: 'handfast',
  HANDFAST_OIDC_ROLES: 'platform=admin',
};

it.each(Object.keys(oidc))('refuses OpenID Connect without %s', (name) => {
  for (const key of [local, vault]) {
    const read = (more: object) => () =>
      readSettings(Settings, { ...url, ...key, ...oidc, ...more });
    expect(read({})).not.toThrow();
    expect(read({ [name]: undefined })).toThrow(`${name} is not set.`);
  }
});
