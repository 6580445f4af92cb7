import type { Site } from '../../site.ts';

/** Lets `support` call the agent. */
export async function pair({ api }: Site, agent: string, terms: object = {}) {
  const { invitation } = await api('/v1/connections', { agent, peer: 'support', ...terms });
  const { bearer, connectionId } = await api('/v1/invitations/accept', { invitation });
  return { agent, bearer, id: connectionId };
}
