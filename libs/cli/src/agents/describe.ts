import type { Output } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';

type Agent = Output<'showAgent'>;

const NO_UPSTREAM = 'none (only calls)';

export function describeAgent(agent: Agent): string[] {
  return fields({
    Name: agent.name,
    Status: agent.status,
    DID: agent.did,
    'Registry id': agent.agentId,
    Owner: `${agent.owner.name} (${agent.owner.did})`,
    'Base URL': agent.baseUrl,
    Upstream: agent.upstream ?? NO_UPSTREAM,
    Added: formatTime(agent.createdAt),
  });
}

export function describeAdded(agent: Agent): string[] {
  const { name } = agent;
  const next = agent.upstream
    ? ['Next, let a peer call it:', `  handfast pair propose --agent ${name} --peer PEER`]
    : ['Next, let it call an agent:', `  handfast pair propose --agent AGENT --peer ${name}`];
  return [`${name} has an identity.`, '', ...describeAgent(agent), '', ...next];
}

export function describeRefreshed(agent: Agent): string[] {
  return [`The card of ${agent.name} is up to date.`, '', ...describeAgent(agent)];
}

export function describeAgents(page: Output<'listAgents'>): string[] {
  return describePage(page, {
    headers: ['NAME', 'STATUS', 'DID', 'UPSTREAM'],
    row: ({ name, status, did, upstream }) => [name, status, did, upstream ?? NO_UPSTREAM],
    empty: 'There are no agents. Add one with `handfast agent add NAME --upstream URL`.',
  });
}
