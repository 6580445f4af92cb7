import { readSettings } from '@handfast/service';
import { expect, it } from 'vitest';
import { clientAuthOf } from './provider.ts';
import { SignInSettings } from './settings.ts';

it.each([
  ['https://accounts.google.com', undefined, 'post'],
  ['https://accounts.google.com', 'Basic', 'basic'],
  ['http://localhost:8180/realms/company', undefined, 'basic'],
])('authenticates to %s, given %s, by %s', (issuer, given, method) => {
  const environment = { HANDFAST_OIDC_ISSUER: issuer, HANDFAST_OIDC_CLIENT_AUTH: given };
  expect(clientAuthOf(readSettings(SignInSettings, environment))).toBe(method);
});
