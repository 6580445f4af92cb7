import { writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';

let gateway: SharedGateway;
let peer: SdkAgent;

beforeAll(async () => {
  [gateway, peer] = await Promise.all([sharedGateway(), startSdkAgent()]);
});
afterAll(() => peer.stop());

const forbidding = (path: string) =>
  `forbid (principal, action, resource) when { ${path} like "*secret*" };`;

describe.concurrent.each([
  {
    name: 'a field that no call has is refused',
    rule: forbidding('context.call.txet'),
    said: 'names context.call.txet, which no call has. The nearest is context.call.text.',
    isRefused: true,
  },
  {
    name: 'an optional field that a forbid reads untested gets a warning',
    rule: forbidding('context.call.data.note'),
    said: 'reads context.call.data.note without `has`',
    isRefused: false,
  },
])('$name', ({ rule, said, isRefused }) => {
  async function twoAgents() {
    const names = [uniqueName('callee'), uniqueName('caller')];
    for (const one of names) await gateway.api('/v1/agents', { name: one });
    return names;
  }

  it('by each route that takes Cedar', async () => {
    const [agent, caller] = await twoAgents();
    const offer = { agent, peer: caller, policy: rule };
    for (const [path, input] of Object.entries({
      [`guardrails/${agent}`]: { source: rule, agent },
      connections: offer,
      'connection-drafts': offer,
      peers: { agent, url: peer.url, policy: rule },
    })) {
      const { body } = await gateway.request(`/v1/${path}`, input);
      const message = expect.stringContaining(said);
      expect({ [path]: body }).toMatchObject({
        [path]: isRefused
          ? { error: { code: 'policy_invalid', message } }
          : { warnings: [message] },
      });
    }
  });

  it('by policy check, pair propose and apply', async () => {
    const [agent, caller] = await twoAgents();
    const [cedar, yaml] = ['cedar', 'yaml'].map((type) => `${gateway.data}/${agent}.${type}`);
    await writeFile(cedar, rule);
    await writeFile(
      yaml,
      `version: 1\nguardrails: [{ name: ${agent}, agent: ${agent}, policyFile: ${agent}.cedar }]`,
    );
    for (const words of [
      ['policy', 'check', cedar],
      ['pair', 'propose', '--agent', agent, '--peer', caller, '--policy', cedar],
      ['apply', '-f', yaml],
    ]) {
      const { status, stdout, stderr } = await gateway.run(...words);
      expect(stdout + stderr).toContain(said);
      expect(status).toBe(isRefused ? 1 : 0);
    }
  });
});
