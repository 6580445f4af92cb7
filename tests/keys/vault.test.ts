import { readFile, writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { teamsOn } from '../agreements/teams.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { lacks } from '../support/programs.ts';
import { send, stateOf, textOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { startVault, type Vault } from '../support/vault.ts';
import { quickExport, sceneOn } from './scene.ts';

describe.skipIf(lacks('vault'))('a gateway with its keys in Vault', () => {
  const env: Record<string, string | undefined> = {};
  let vault: Vault;
  let agent: SdkAgent;
  let gateway: Gateway;
  let scene: Awaited<ReturnType<typeof sceneOn>>;
  const folder = async () => JSON.parse(await readFile(`${gateway.data}/handfast.json`, 'utf8'));
  const health = async () => (await gateway.request('/readyz')).body;
  const patiently = { timeout: 30_000, interval: 250 };

  beforeAll(async () => {
    [vault, agent] = await Promise.all([startVault(), startSdkAgent()]);
    Object.assign(env, vault.access, {
      VAULT_TOKEN: await vault.token({ period: '1h' }),
      HANDFAST_VAULT_KEY: 'transit/handfast',
      HANDFAST_VAULT_SIGNS: 'ledger,owners',
    });
    gateway = await startGateway({ env });
    scene = await sceneOn(gateway, agent);
  });
  afterAll(() => Promise.all([gateway?.stop(), agent?.stop(), vault?.stop()]));

  it("holds no master key, and signs checkpoints and terms with keys that are Vault's", async () => {
    expect(await folder()).not.toHaveProperty('masterKey');
    const [, ledger, ...owners] = (await vault.api('transit/keys?list=true')).data.keys;
    const { data } = await vault.api(`transit/keys/${ledger}`);
    expect(data).toMatchObject({ type: 'ed25519', exportable: false });
    const { key } = await gateway.api('/v1/status');
    expect(Buffer.from(data.keys[1].public_key, 'base64').toString('base64url')).toBe(key);

    // An owner's second agent makes no second key, and a rotation inside Vault changes nothing.
    await gateway.api('/v1/agents', { name: 'one', owner: 'finance' });
    await gateway.api('/v1/agents', { name: 'two', owner: 'finance' });
    const names = (await vault.api('transit/keys?list=true')).data.keys;
    expect(names).toHaveLength(owners.length + 3);
    for (const name of names) await vault.api(`transit/keys/${name}/rotate`, {});
    await gateway.connect(scene.callee);
    expect(await (await quickExport(gateway)).verify()).toMatchObject({ valid: true });
  });

  it("signs an agreement's connections for owners whose keys are Vault's", async () => {
    const teams = teamsOn(gateway, agent.url);
    const [billing, desk] = await Promise.all([teams.callee(), teams.caller()]);
    await teams.agree();
    expect(stateOf(await send(desk.at(billing), 'hi'))).toBe('COMPLETED');
  });

  it('renews its token', async () => {
    const lookUp = () => vault.api('auth/token/lookup', { token: env.VAULT_TOKEN });
    await expect.poll(lookUp, patiently).toHaveProperty('data.last_renewal_time');
  });

  it('makes their successors in Vault too, and a planned rotation stops no caller', async () => {
    const count = async () => (await vault.api('transit/keys?list=true')).data.keys.length;
    const before = await count();
    // For the next start, which must take a retired key's checkpoint.
    env.HANDFAST_KNOWN_CHECKPOINT = `${gateway.data}/known`;
    const { checkpoint } = await gateway.api('/v1/audit/sealing');
    await writeFile(env.HANDFAST_KNOWN_CHECKPOINT, checkpoint);
    expect(await gateway.api('/v1/keys/rotate', {})).toMatchObject({ failed: [], replace: [] });
    // All but the master key have one.
    expect(await count()).toBe(2 * before - 1);
    expect(textOf(await send(scene, 'still'))).toBe('echo: still');
    scene = await sceneOn(gateway, agent);
  });

  it('serves calls and revokes while Vault is sealed, says so, and recovers', async () => {
    const other = await gateway.connect(scene.callee);
    await vault.whileSealed(async () => {
      await expect
        .poll(health, patiently)
        .toMatchObject({ status: 'ready', vault: expect.stringMatching(/Vault is sealed/) });
      await scene.expectSecretsToOpen();
      await gateway.api(`/v1/connections/${other.connectionId}/revoke`, {});
      const { status, body } = await gateway.request('/v1/agents', { name: 'new', owner: 'new' });
      expect([status, body.error.message]).toEqual([503, expect.stringMatching(/^Vault is away/)]);
      const doctor = await gateway.run('doctor');
      expect([doctor.status, doctor.stdout]).toEqual([1, expect.stringMatching(/fail.*Vault/)]);
    });
    await expect.poll(health, patiently).not.toHaveProperty('vault');
    await gateway.api('/v1/agents', { name: 'new', owner: 'new' });
  });

  it('moves out by a rewrap, and then replaces the key of its folder', async () => {
    Object.assign(env, {
      HANDFAST_VAULT_KEY: undefined,
      HANDFAST_VAULT_SIGNS: undefined,
      HANDFAST_PREVIOUS_VAULT_KEY: 'transit/handfast',
    });
    await gateway.restart();
    const out = await gateway.api('/v1/keys/rewrap', {});
    expect(out).toMatchObject({ rewrap: 'done', previous: ['vault:transit/handfast'] });

    const before = await folder();
    const { masterKey } = await gateway.api('/v1/keys/rewrap', { newKey: true });
    expect(masterKey).not.toBe(out.masterKey);
    const after = await folder();
    expect(after).toEqual({ ...before, masterKey: expect.not.stringMatching(before.masterKey) });
    await scene.expectSecretsToOpen();
    expect(await gateway.api('/v1/audit/sealing')).toMatchObject({ refusal: null, halted: null });
  });

  it('moves in by a rewrap, which takes the key out of its folder', async () => {
    Object.assign(env, {
      HANDFAST_VAULT_KEY: 'transit/handfast',
      HANDFAST_PREVIOUS_VAULT_KEY: undefined,
    });
    await gateway.restart();
    expect(await gateway.api('/v1/keys/rewrap', {})).toMatchObject({
      masterKey: 'vault:transit/handfast',
      previous: [],
      rewrap: 'done',
    });
    expect(await folder()).not.toHaveProperty('masterKey');
    await scene.expectSecretsToOpen();
  });
});
