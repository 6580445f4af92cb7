// Stands in for a Kubernetes cluster, so that the example runs without one. It writes a key set to
// platform/cluster.jwks, and a token for each service account to tokens/.
//
//   node cluster.mjs support:helpdesk support:triage
import { generateKeyPairSync, sign } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';

const here = (path) => new URL(path, import.meta.url);
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

const { publicKey, privateKey } = generateKeyPairSync('ed25519');
const keys = [publicKey.export({ format: 'jwk' })];
writeFileSync(here('platform/cluster.jwks'), JSON.stringify({ keys }));

mkdirSync(here('tokens'), { recursive: true });
for (const account of process.argv.slice(2)) {
  const claims = {
    iss: 'https://kubernetes.default.svc',
    sub: `system:serviceaccount:${account}`,
    aud: ['handfast'],
    exp: Math.floor(Date.now() / 1000) + 3600,
  };
  const text = `${encoded({ alg: 'EdDSA' })}.${encoded(claims)}`;
  const signature = sign(null, Buffer.from(text), privateKey).toString('base64url');
  writeFileSync(here(`tokens/${account.replace(':', '-')}`), `${text}.${signature}`, {
    mode: 0o600,
  });
}
