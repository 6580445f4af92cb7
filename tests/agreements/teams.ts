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

/** All that finance's owner can ask about an agent of support's whose name and label it has guessed. */
export function guessesAt(
  { name, support, terms }: Pick<ReturnType<typeof teamsOn>, 'name' | 'support' | 'terms'>,
  own: string,
) {
  const hidden = { name: uniqueName('secret'), labels: { tier: 'back' }, disclosure: 'private' };
  const guess = {
    ...terms,
    peers: { owner: support, names: [hidden.name], labels: hidden.labels },
  };
  const path = `/v1/agreements/${name}`;
  const questions: Record<string, [string, object?]> = {
    set: [path, guess],
    overlapping: [`${path}-all`, terms],
    setAgain: [path, guess],
    shown: [path],
    whole: [`${path}-all`],
    unchanged: [`${path}/preview`, { terms: guess }],
    widened: [`${path}/preview`, { terms }],
    removed: [`${path}/preview`, {}],
    teams: ['/v1/teams'],
    grid: [`/v1/who-may-call?callerTeam=${support}`],
    from: [`/v1/can-call?from=${hidden.name}&to=${own}`],
    to: [`/v1/can-call?from=${own}&to=${hidden.name}`],
    neither: [`/v1/can-call?from=${hidden.name}&to=${hidden.name}`],
    suggested: [`/v1/suggested-agreements?agent=${hidden.name}`],
    observed: [`/v1/observed-agents?agent=${hidden.name}`],
  };

  async function ask(request: SharedGateway['request']) {
    const answers: Record<string, any> = {};
    for (const [key, question] of Object.entries(questions))
      answers[key] = await request(...question);
    // The first time, it has no other to overlap.
    return { ...answers, set: answers.set.status } as typeof answers;
  }
  return { hidden, ask };
}
