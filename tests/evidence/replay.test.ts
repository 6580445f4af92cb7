import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { exportOf } from '../support/evidence.ts';
import { send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let site: Deployment;
let agent: SdkAgent;

beforeAll(async () => {
  [site, agent] = await Promise.all([
    startDeployment({ HANDFAST_DENIALS_PER_MINUTE: '100000' }, { optimised: true }),
    startSdkAgent(),
  ]);
  await site.serve(['all']);
  await site.ready();
});
afterAll(() => Promise.all([site.stop(), agent.stop()]));

it('reproduces 2,500 mixed decisions, through a takeover, with everything stopped', async () => {
  const policy = 'permit (principal, action, resource) when { context.call.text like "*7" };';
  const open = await site.pair(agent.url, { policy });
  const limit = { type: 'rate_limit', params: { max: 100, window: 'hour' } };
  const [limited, suspended, revoked, paused] = await Promise.all(
    [{ obligations: [limit] }, {}, {}, {}].map((grant) => site.connect(open.callee, grant)),
  );
  await Promise.all([
    site.api(`/v1/registry/agents/${suspended.caller}/suspend`, {}),
    site.api(`/v1/connections/${revoked.connectionId}/revoke`, {}),
    site.api(`/v1/connections/${paused.connectionId}/suspend`, {}),
  ]);
  // Refusals of a token are recorded once a minute, and counted after that.
  await Promise.all([send(revoked, 'late'), send(paused, 'late')]);

  const rival = await site.serve(['ledger']);
  let sent = 2;
  await Promise.all(
    Array.from({ length: 48 }, async () => {
      while (sent < 2_500) {
        const number = sent++;
        if (number === 1_250) void rival.end('SIGKILL');
        await send([open, limited, suspended][number % 3], `call ${number}`);
      }
    }),
  );

  const { total } = await site.api('/v1/audit/summary');
  expect(total.denials).toEqual({
    policy_denied: 750,
    rate_limited: 732,
    authority_denied: 833,
    connection_revoked: 1,
    connection_suspended: 1,
  });
  const { replay } = await exportOf(site);
  await site.processes[0].end('SIGTERM');
  await site.withoutPostgres(() =>
    site.withoutNats(async () => {
      expect(await replay()).toMatchObject({ valid: true, decisions: 2_500, reproduced: 2_500 });
    }),
  );
}, 180_000);
