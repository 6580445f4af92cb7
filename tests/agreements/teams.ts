import { uniqueName } from '../support/admin.ts';
import type { SharedGateway } from '../support/shared-gateway.ts';

/** Two new owners, finance and support, and an agreement between them that is not yet written. */
export function teamsOn({ api }: Pick<SharedGateway, 'api'>, upstream: string) {
  const [finance, support] = [uniqueName('finance'), uniqueName('support')];
  const name = `${support}-asks`;
  const callee = (more: object = {}) =>
    api('/v1/agents', { name: uniqueName('billing'), owner: finance, upstream, ...more });

  async function caller(more: object = {}) {
    const agent = await api('/v1/agents', { name: uniqueName('desk'), owner: support, ...more });
    const { key, id } = await api('/v1/api-keys', { role: 'agent', agent: agent.name });
    return {
      ...agent,
      keyId: id,
      at: ({ baseUrl }: any) => ({ baseUrl, bearer: key }),
      via: (peer: string) => ({ baseUrl: `${agent.baseUrl}peers/${peer}/`, bearer: key }),
      connections: async (): Promise<any[]> =>
        (await api(`/v1/connections?caller=${agent.name}`)).items,
      canCall: (to: any) => api(`/v1/can-call?from=${agent.name}&to=${to.name}`),
    };
  }

  const terms = { agents: { owner: finance }, peers: { owner: support } };
  const agree = (more: object = {}, as = name) =>
    api(`/v1/agreements/${as}`, { ...terms, ...more });
  return { finance, support, name, terms, callee, caller, agree };
}
