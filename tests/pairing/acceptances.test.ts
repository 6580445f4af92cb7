import { expect, it, onTestFinished } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { keyOf, startArpHost } from '../support/arp-host.ts';
import { sharedGateway } from '../support/shared-gateway.ts';

/** An invitation that a host elsewhere has countersigned, and not yet delivered. */
async function countersigned() {
  const gateway = await sharedGateway();
  const host = await startArpHost(gateway);
  onTestFinished(host.stop);
  const { name } = await gateway.api('/v1/agents', { name: uniqueName('agent'), worker: true });
  const offer = { agent: name, peer: host.did };
  const { invitation, connectionId } = await gateway.api('/v1/connections', offer);
  const acceptance = host.countersign(invitation);
  return {
    host,
    deliver: () => gateway.request('/v1/invitations/complete', { acceptance }),
    history: async () =>
      (await gateway.records({ connection: connectionId })).map(({ type }) => type),
  };
}

it('takes an acceptance that is delivered several times at once, and records it once', async () => {
  const { deliver, history } = await countersigned();
  const answers = await Promise.all([1, 2, 3, 4].map(deliver));
  for (const answer of answers) expect(answer).toMatchObject({ status: 200 });
  expect(await history()).toEqual(['ConnectionProposed', 'ConnectionAccepted']);
});

it('refuses an acceptance while the owner that signed it does not vouch for the agent', async () => {
  const { host, deliver, history } = await countersigned();
  host.voucher = keyOf('');
  expect((await deliver()).body.error.message).toMatch(/representation\.jwt.*not from the owner/);
  expect(await history()).toEqual(['ConnectionProposed']);

  host.voucher = undefined;
  expect(await deliver()).toMatchObject({ status: 200 });
});
