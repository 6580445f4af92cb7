import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { natsWith } from '@handfast/testing/nats';
import { connect, nkeys } from '@nats-io/transport-node';
// Nest's transport uses this older client.
import { connect as connectAsNest } from 'nats';
import { expect, it } from 'vitest';
import { connectionOptions, warningsOfNatsUrl } from './index.ts';

const seedOf = (pair) => Buffer.from(pair.getSeed()).toString();
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

function jwtOf(issuer, subject, nats) {
  const claims = {
    iss: issuer.getPublicKey(),
    sub: subject.getPublicKey(),
    iat: 1,
    nats: { version: 2, ...nats },
  };
  const text = `${encoded({ typ: 'JWT', alg: 'ed25519-nkey' })}.${encoded(claims)}`;
  return `${text}.${Buffer.from(issuer.sign(Buffer.from(text))).toString('base64url')}`;
}

/** How each of the two clients fares with a file that holds `text`. */
async function signIn({ url, folder }, parameter, text) {
  await writeFile(join(folder, parameter), text);
  const options = connectionOptions(`${url}?${parameter}=${join(folder, parameter)}`, 'test');
  const tries = [connect, connectAsNest].map((open) => open(options).then((nats) => nats.close()));
  return (await Promise.allSettled(tries)).map(({ status }) => status);
}

it('signs in with an NKey', async () => {
  const user = nkeys.createUser();
  const server = await natsWith({ authorization: { users: [{ nkey: user.getPublicKey() }] } });
  expect(await signIn(server, 'nkey', `\ufeff${seedOf(user)}\r\n`)).toEqual([
    'fulfilled',
    'fulfilled',
  ]);
  expect(await signIn(server, 'nkey', seedOf(nkeys.createUser()))).toEqual([
    'rejected',
    'rejected',
  ]);
});

it('signs in with a credentials file, whatever its line ends', async () => {
  const [operator, account, user] = [
    nkeys.createOperator(),
    nkeys.createAccount(),
    nkeys.createUser(),
  ];
  const limits = { subs: -1, data: -1, payload: -1 };
  const server = await natsWith({
    operator: jwtOf(operator, operator, { type: 'operator' }),
    resolver: 'MEMORY',
    resolver_preload: {
      [account.getPublicKey()]: jwtOf(operator, account, {
        type: 'account',
        limits: { ...limits, conn: -1 },
      }),
    },
  });
  const linesOf = (issuer) => [
    '-----BEGIN NATS USER JWT-----',
    jwtOf(issuer, user, { type: 'user', ...limits }),
    '------END NATS USER JWT------',
    '',
    '-----BEGIN USER NKEY SEED-----',
    seedOf(user),
    '------END USER NKEY SEED------',
  ];
  expect(await signIn(server, 'creds', linesOf(account).join('\r\n'))).toEqual([
    'fulfilled',
    'fulfilled',
  ]);
  const strangers = linesOf(nkeys.createAccount()).join('\n');
  expect(await signIn(server, 'creds', strangers)).toEqual(['rejected', 'rejected']);
  await expect(
    connect(connectionOptions(`${server.url}?creds=absent.creds`, 'test')),
  ).rejects.toThrow('absent.creds');
});

it('names a parameter that it ignores, and not its value', () => {
  expect(warningsOfNatsUrl('tls://a?ca=x&token=secret, tls://b?token=secret')).toEqual([
    `NATS_URL's parameter "token" is ignored. It takes ca, cert, key, creds, nkey.`,
  ]);
});
