import type { Output } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';
import { describeLabels } from './labels.ts';

type Agent = Output<'showAgent'>;

function upstreamOf({ runtime, upstream }: Agent): string {
  if (!runtime) return 'none (only calls)';
  if (runtime.kind === 'worker') return 'workers, which connect to the gateway';
  return runtime.kind === 'webhook' ? `${upstream} (webhook)` : `${upstream}`;
}

function runtimeFieldsOf({ runtime }: Agent): Record<string, string> {
  if (!runtime) return {};
  const declared = [
    ...(runtime.idempotent ? ['idempotent'] : []),
    ...(runtime.enforcesActions ? ['enforces actions'] : []),
    ...runtime.obligations.map((type) => `honours ${type}`),
  ];
  const { endpoint, oauth, forwardHeaders } = runtime;
  const tls = [runtime.hasCa && 'private CA', runtime.hasClientCertificate && 'client certificate'];
  return {
    ...(endpoint && { Endpoint: 'fixed, whatever the card says' }),
    ...(runtime.hasCredential && { Credential: 'stored' }),
    ...(oauth && { OAuth: [`${oauth.clientId} at ${oauth.tokenUrl}`, ...oauth.scopes].join(', ') }),
    ...(tls.some(Boolean) && { TLS: tls.filter(Boolean).join(', ') }),
    ...(forwardHeaders && { 'Passes on': forwardHeaders.join(', ') }),
    ...(declared.length > 0 && { Declared: declared.join(', ') }),
  };
}

export function describeAgent(agent: Agent): string[] {
  return fields({
    Name: agent.name,
    Status: agent.pruned ? `${agent.status} (pruned)` : agent.status,
    ...(agent.disclosure === 'private' && { Disclosure: agent.disclosure }),
    DID: agent.did,
    'Registry id': agent.agentId,
    Owner: `${agent.owner.name} (${agent.owner.did})`,
    Labels: describeLabels(agent.labels) || undefined,
    'Base URL': agent.baseUrl,
    Upstream: upstreamOf(agent),
    ...runtimeFieldsOf(agent),
    Added: formatTime(agent.createdAt),
  });
}

export function describeAdded(agent: Agent): string[] {
  const { name } = agent;
  const key = [
    'Make a key for its workers:',
    `  handfast api-key create --role worker --agent ${name}`,
  ];
  const next = agent.runtime
    ? ['Next, let a peer call it:', `  handfast pair propose --agent ${name} --peer PEER`]
    : ['Next, let it call an agent:', `  handfast pair propose --agent AGENT --peer ${name}`];
  if (agent.runtime?.kind === 'worker') next.unshift(...key);
  const calls = agent.upstream ? ` Its calls go to ${agent.upstream}` : '';
  return [`${name} has an identity.${calls}`, '', ...describeAgent(agent), '', ...next];
}

export function describeRefreshed(agent: Agent): string[] {
  return [`The card of ${agent.name} is up to date.`, '', ...describeAgent(agent)];
}

export function describeForeseen(agent: Output<'refreshAgent'>): string[] {
  const change = agent.compatibility?.classification;
  const card = change ? `would change, and the change is ${change}` : 'would stay as it is';
  return [`Dry run: the card of ${agent.name} ${card}.`, '', ...describeAgent(agent)];
}

export function describeAgents(page: Output<'listAgents'>): string[] {
  const hasHealth = page.items.some(({ health }) => health);
  const ifHealth = (cell: string): string[] => (hasHealth ? [cell] : []);
  return describePage(page, {
    headers: ['NAME', 'STATUS', ...ifHealth('HEALTH'), 'DID', 'UPSTREAM'],
    row: (agent) => [
      agent.name,
      agent.status,
      ...ifHealth(agent.health?.status ?? '-'),
      agent.did,
      upstreamOf(agent),
    ],
    empty: 'No agents were found. Add one with `handfast agent add NAME --upstream URL`.',
  });
}
