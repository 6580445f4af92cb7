import { readFile, writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { startVault, type Vault } from '../support/vault.ts';

interface Cluster {
  url: string;
  caFile: string;
  kubectl: (...args: string[]) => Promise<string>;
}

/** For the block that has a Kubernetes API server, which is too costly to start twice. */
export function testVaultLogin(clusterOf: () => Cluster) {
  let vault: Vault;
  let gateway: Gateway;
  const patiently = { timeout: 45_000, interval: 250 };
  const outage = async () => (await gateway.request('/readyz')).body.vault;

  /** As the kubelet does, before the last one expires. */
  async function issueToken() {
    const { kubectl } = clusterOf();
    await kubectl('create', 'serviceaccount', 'identity', '--namespace=default');
    const token = await kubectl('create', 'token', 'identity', '--namespace=default');
    await writeFile(`${vault.folder}/jwt`, `${token}\n`);
  }

  async function logins() {
    const { data } = await vault.api('auth/token/accessors?list=true');
    const found = data.keys.map((accessor: string) =>
      vault.api('auth/token/lookup-accessor', { accessor }).catch(() => undefined),
    );
    return (await Promise.all(found)).map((it) => it?.data).filter((it) => it?.meta?.role);
  }

  beforeAll(async () => {
    const { url, caFile, kubectl } = clusterOf();
    vault = await startVault();
    await issueToken();
    const reviewer = ['--clusterrole=system:auth-delegator', '--serviceaccount=default:identity'];
    await kubectl('create', 'clusterrolebinding', 'identity-reviews', ...reviewer);
    await vault.api('sys/auth/cluster', { type: 'kubernetes' });
    await vault.api('auth/cluster/config', {
      kubernetes_host: url,
      kubernetes_ca_cert: await readFile(caFile, 'utf8'),
      disable_local_ca_jwt: true,
    });
    await vault.api('auth/cluster/role/handfast', {
      bound_service_account_names: ['identity'],
      bound_service_account_namespaces: ['default'],
      token_policies: ['handfast'],
      token_ttl: 4,
      token_max_ttl: 3600,
    });
    gateway = await startGateway({
      env: {
        ...vault.access,
        HANDFAST_VAULT_KEY: 'transit/handfast',
        HANDFAST_VAULT_ROLE: 'handfast',
        HANDFAST_VAULT_AUTH_MOUNT: 'cluster',
        HANDFAST_VAULT_JWT_FILE: `${vault.folder}/jwt`,
      },
    });
  });
  afterAll(() => Promise.all([gateway?.stop(), vault?.stop()]));

  it('renews the token that it got for its service account', async () => {
    await expect
      .poll(async () => (await logins()).some((token) => token.last_renewal_time), patiently)
      .toBe(true);
  });

  it('says when it is refused, and logs in again with the next token in its file', async () => {
    await clusterOf().kubectl('delete', 'serviceaccount', 'identity', '--namespace=default');
    await vault.api('auth/cluster/role/handfast', { bound_service_account_names: ['nobody'] });
    await vault.api('sys/leases/revoke-prefix/auth/cluster', {});
    await expect.poll(outage, patiently).toMatch(/^Vault refuses auth\/cluster\/login/);
    await issueToken();
    await vault.api('auth/cluster/role/handfast', { bound_service_account_names: ['identity'] });
    await expect.poll(outage, patiently).toBeUndefined();
    expect(await gateway.api('/v1/keys/rewrap', {})).toMatchObject({ rewrap: 'done' });
  });
}
