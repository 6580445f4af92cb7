import { uniqueName } from './admin.ts';
import { startGateway } from './gateway.ts';

export type Partners = Awaited<ReturnType<typeof startPartners>>;

/** Two whole deployments that share nothing. The customer's agents call the provider's. */
export async function startPartners(env: Record<string, string> = {}) {
  const [provider, customer] = await Promise.all([startGateway({ env }), startGateway({ env })]);

  /** Makes a new agent on each side, and an invitation that nobody has answered. */
  async function invite(upstream: string, grant: object = {}) {
    const [callee, caller] = await Promise.all([
      provider.api('/v1/agents', { name: uniqueName('agent'), upstream }),
      customer.api('/v1/agents', { name: uniqueName('caller') }),
    ]);
    const offer = { agent: callee.name, peer: caller.did, ...grant };
    const { connectionId, invitation } = await provider.api('/v1/connections', offer);
    return {
      connectionId,
      invitation,
      baseUrl: callee.baseUrl,
      callee: callee.name,
      caller: caller.name,
      calleeDid: callee.did,
      callerDid: caller.did,
    };
  }

  /** The same, accepted, and in force on both gateways. */
  async function pair(upstream: string, grant: object = {}) {
    const { invitation, ...invited } = await invite(upstream, grant);
    const { bearer, delivery } = await customer.api('/v1/invitations/accept', { invitation });
    if (!delivery.delivered) throw new Error(delivery.problem);
    return { ...invited, bearer };
  }

  const stop = () => Promise.all([provider.stop(), customer.stop()]);
  return { provider, customer, invite, pair, stop };
}
