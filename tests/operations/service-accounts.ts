import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf, type Pairing } from '../support/admin.ts';
import { clientOf } from '../support/clients.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { messageOf, send, stateOf, textOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

interface Cluster {
  url: string;
  caFile: string;
  kubectl: (...args: string[]) => Promise<string>;
}

const SUBJECT = 'system:serviceaccount:default:helpdesk';

/** Calls with the tokens of a real API server, which the enclosing suite has started. */
export function describeServiceAccounts(clusterOf: () => Cluster) {
  describe("a service account's token", () => {
    let gateway: Gateway;
    let agent: SdkAgent;
    let pairing: Pairing;
    const fileOf = (name: string) => join(dirname(clusterOf().caFile), name);
    const tokenOf = (account: string, ...flags: string[]) =>
      clusterOf().kubectl('create', 'token', account, ...flags);
    const helpdesk = async (...flags: string[]) => ({
      baseUrl: pairing.baseUrl,
      bearer: (await tokenOf('helpdesk', ...flags)).trim(),
    });

    beforeAll(async () => {
      const { url, caFile, kubectl } = clusterOf();
      for (const name of ['gateway', 'helpdesk']) await kubectl('create', 'serviceaccount', name);
      await writeFile(fileOf('token'), await tokenOf('gateway'));
      const env = {
        HANDFAST_CLUSTER_AUDIENCE: 'handfast',
        HANDFAST_CLUSTER_URL: url,
        HANDFAST_CLUSTER_CA_FILE: caFile,
        HANDFAST_CLUSTER_TOKEN_FILE: fileOf('token'),
      };
      [gateway, agent] = await Promise.all([startGateway({ env }), startSdkAgent()]);
      pairing = await gateway.pair(agent.url);
    });
    afterAll(() => Promise.all([gateway.stop(), agent.stop()]));

    it('is accepted from the cluster that settings name, once its owner has mapped it', async () => {
      const { owner } = await gateway.api(`/v1/agents/${pairing.caller}`);
      const pattern = `${owner.name}=system:serviceaccount:default:help*`;
      const issuer = await gateway.json('issuer', 'set', 'cluster', '--owner', pattern);
      expect(issuer).toMatchObject({ issuer: clusterOf().url, audience: 'handfast', warnings: [] });

      const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: owner.name });
      const path = `/v1/agents/${pairing.caller}/identities`;
      const map = (subject: string) =>
        adminOf(gateway.adminUrl, key).request(path, { issuer: 'cluster', subject });
      expect((await map('system:serviceaccount:default:gateway')).status).toBe(403);
      expect((await map(SUBJECT)).status).toBe(200);

      const client = await clientOf(await helpdesk('--audience=handfast'));
      const request = SendMessageRequest.fromJSON({ message: messageOf('from a pod') });
      const task: any = await client.sendMessage(request);
      expect(task.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
      // The token that every pod is given is for the API server.
      expect(textOf(await send(await helpdesk(), 'no'))).toContain('(workload_token_invalid)');
    });

    it("needs the gateway's own token for keys, and reads that afresh", async () => {
      const warnings = async () => (await gateway.api('/v1/issuers/cluster', {})).warnings;
      await writeFile(fileOf('token'), 'lapsed');
      expect(await warnings()).toEqual([expect.stringContaining('status 401')]);
      await writeFile(fileOf('token'), await tokenOf('gateway'));
      expect(await warnings()).toEqual([]);
    });

    it('is accepted from outside the cluster, by discovery or with keys from a file', async () => {
      const { url, caFile, kubectl } = clusterOf();
      await writeFile(fileOf('jwks'), await kubectl('get', '--raw=/openid/v1/jwks'));
      const ways = {
        discovered: ['--ca-file', caFile, '--bearer-file', fileOf('token')],
        filed: ['--jwks-file', fileOf('jwks')],
      };
      for (const [name, flags] of Object.entries(ways)) {
        const terms = ['--issuer', url, '--audience', name];
        expect((await gateway.json('issuer', 'set', name, ...terms, ...flags)).warnings).toEqual(
          [],
        );
        await gateway.json(
          'identity',
          'add',
          pairing.caller,
          '--issuer',
          name,
          '--subject',
          SUBJECT,
        );
        expect(stateOf(await send(await helpdesk(`--audience=${name}`), name))).toBe('COMPLETED');
      }
      const { stdout } = await gateway.run('issuer', 'list');
      expect(stdout).toMatch(/cluster .*jwks\ndiscovered .*by discovery\nfiled .*1 from a file/);
      expect((await gateway.run('issuer', 'show', 'discovered')).stdout).toMatch(
        /Bearer:? +stored/,
      );
    });

    it('has its identities rebuilt from the log', async () => {
      await gateway.json('issuer', 'remove', 'filed');
      await gateway.json(
        'identity',
        'remove',
        pairing.caller,
        '--issuer',
        'cluster',
        '--subject',
        SUBJECT,
      );
      await gateway.api('/v1/services/policy/rebuild', {});
      const { items } = await gateway.json('identity', 'list');
      expect(items).toMatchObject([{ agentName: pairing.caller, issuer: 'discovered' }]);
    });
  });
}
