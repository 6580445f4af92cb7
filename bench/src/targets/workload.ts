import { generateKeyPairSync } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SignJWT } from 'jose';
import { apply, write } from '../applying.ts';
import type { Sandbox } from '../sandbox.ts';
import { Gateway } from './gateway.ts';
import type { Target } from './target.ts';

interface Rules {
  obligations?: object[];
  guardrails?: object[];
  processes?: 1 | 6;
}

/** A gateway of its own, whose caller shows a workload's token and calls under an agreement. */
export async function startWorkload(
  sandbox: Sandbox,
  name: string,
  url: string,
  { obligations = [], guardrails = [], processes = 1 }: Rules = {},
): Promise<Target> {
  const [gateway, folder] = [await Gateway.start(sandbox, processes), await sandbox.folder()];
  const [issuer, audience, subject] = [
    'https://cluster.test',
    'handfast',
    'system:serviceaccount:team:caller',
  ];
  // As Kubernetes signs.
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  await writeFile(
    join(folder, 'keys.jwks'),
    JSON.stringify({ keys: [publicKey.export({ format: 'jwk' })] }),
  );
  await write(join(folder, 'fleet.yaml'), {
    issuers: [{ name: 'cluster', issuer, audience, jwksFile: 'keys.jwks' }],
    agents: [
      { name: 'echo', upstream: new URL(url).origin },
      { name: 'caller', identities: [{ issuer: 'cluster', subject }] },
    ],
    agreements: [
      { name: 'calls', agents: { owner: 'echo' }, peers: { owner: 'caller' }, obligations },
    ],
    guardrails,
  });
  await apply(sandbox, gateway, folder);
  const token = await new SignJWT({ iss: issuer, aud: audience, sub: subject })
    .setProtectedHeader({ alg: 'RS256' })
    .setExpirationTime('1d')
    .sign(privateKey);
  const routes = [{ path: '/id/echo/a2a', headers: { authorization: `Bearer ${token}` } }];
  return gateway.targetOf(name, url, routes);
}

/** The same, with the rules that a company would set, and a new conversation for each call. */
export async function startRealistic(
  sandbox: Sandbox,
  url: string,
  processes: 1 | 6,
): Promise<Target> {
  const policy =
    'forbid (principal, action, resource) when { context.call.text like "*BEGIN PRIVATE KEY*" };';
  const target = await startWorkload(sandbox, 'realistic', url, {
    processes,
    guardrails: [{ name: 'no-keys', policy }],
    obligations: [
      { type: 'rate_limit', params: { max: 1_000_000, window: 'hour' } },
      { type: 'redact_regex', params: { pattern: '\\d{4} \\d{4} \\d{4} \\d{4}' } },
    ],
  });
  return { ...target, namesContexts: true };
}
