import { isDeepStrictEqual } from 'node:util';
import type { ReachOptions, RuntimeOptions } from '@handfast/contracts';
import type { Arguments } from '../../admin/client.ts';
import type { Secrets, WantedAgent } from '../manifest/manifest.ts';
import type { ReachFields } from '../manifest/schema.ts';
import { problemAt } from '../problems.ts';
import type { State } from '../state.ts';
import { type Directory, stoppedNoteOf } from './directory.ts';
import { asSet, differences, type Planned } from './step.ts';

/** Every option is given, since the gateway keeps whatever is left out. */
export function reachOptionsOf(entry: ReachFields & Secrets): ReachOptions {
  return {
    endpoint: entry.endpoint ?? null,
    credential: entry.credential ?? null,
    credentialHeader: entry.credentialHeader ?? null,
    oauthTokenUrl: entry.oauthTokenUrl ?? null,
    oauthClientId: entry.oauthClientId,
    oauthScopes: entry.oauthScope ?? entry.oauthScopes ?? [],
    ca: entry.ca ?? null,
    cert: entry.cert ?? null,
    key: entry.key,
    forwardHeaders: entry.forwardHeader ?? entry.forwardHeaders ?? [],
  };
}

/** What an entry has the gateway store and never show, so that only the gateway can compare it. */
export function storedOf(entry: ReachFields): ('credential' | 'ca' | 'cert')[] {
  const named = {
    credential: entry.credentialEnv ?? entry.credentialFile,
    ca: entry.caFile,
    cert: entry.certFile,
  };
  return (['credential', 'ca', 'cert'] as const).filter((member) => named[member]);
}

/** What has not been read is compared only for being there. */
export function comparisonOf(
  entry: ReachFields & Secrets,
): Omit<Arguments<'comparePeer'>, 'agent' | 'url'> {
  const options = reachOptionsOf(entry);
  const unread = storedOf(entry).filter((member) => entry[member] === undefined);
  for (const member of unread) delete options[member];
  return { ...options, unread };
}

function runtimeOf(agent: WantedAgent): RuntimeOptions {
  return {
    upstream: agent.upstream,
    webhook: agent.webhook,
    worker: agent.worker || undefined,
    ...reachOptionsOf(agent),
    idempotent: agent.idempotent,
    enforcesActions: agent.enforcesActions,
    obligations: agent.honours ?? [],
  };
}

export function additionOf(agent: WantedAgent): Arguments<'addAgent'> {
  return {
    name: agent.name,
    owner: agent.owner,
    disclosure: agent.disclosure,
    ...runtimeOf(agent),
  };
}

export function refreshOf(agent: WantedAgent): Arguments<'refreshAgent'> {
  return { agent: agent.name, disclosure: agent.disclosure, ...runtimeOf(agent) };
}

const hrefOf = (url: string | undefined): string | undefined => url && new URL(url).href;

function kindOf({ upstream, webhook, worker }: WantedAgent): string | undefined {
  if (upstream) return 'a2a';
  if (webhook) return 'webhook';
  return worker ? 'worker' : undefined;
}

/** The differences that the agent's own description shows. */
export function changesOf(
  entry: WantedAgent,
  { runtime, given, disclosure }: State['agents'][number],
): string[] {
  const { oauthScopes, forwardHeaders } = reachOptionsOf(entry);
  const scopes = oauthScopes?.flatMap((text) => text.match(/\S+/g) ?? []);
  const stored = storedOf(entry);
  const isMoved = runtime?.kind !== kindOf(entry);
  return differences({
    disclosure: [disclosure, entry.disclosure],
    runtime: [isMoved, false],
    address: [!isMoved && given.address, !isMoved && hrefOf(entry.upstream ?? entry.webhook)],
    credential: [runtime?.hasCredential ?? false, stored.includes('credential')],
    credentialHeader: [given.credentialHeader, entry.credentialHeader],
    endpoint: [runtime?.endpoint, hrefOf(entry.endpoint)],
    oauthTokenUrl: [runtime?.oauth?.tokenUrl, hrefOf(entry.oauthTokenUrl)],
    oauthClientId: [runtime?.oauth?.clientId, entry.oauthClientId],
    oauthScope: [asSet(runtime?.oauth?.scopes), asSet(scopes)],
    caFile: [runtime?.hasCa ?? false, stored.includes('ca')],
    certFile: [runtime?.hasClientCertificate ?? false, stored.includes('cert')],
    forwardHeader: [asSet(runtime?.forwardHeaders), asSet(forwardHeaders)],
    idempotent: [runtime?.idempotent ?? false, entry.idempotent],
    enforcesActions: [runtime?.enforcesActions ?? false, entry.enforcesActions],
    honours: [asSet(runtime?.obligations), asSet(entry.honours)],
  });
}

function unseenChangeOf({ credential, ca, cert }: Secrets): string {
  const suspects = [credential && 'credential', (ca ?? cert) && 'certificate'];
  return suspects.filter(Boolean).join(' or ') || 'runtime';
}

export function planAgent(entry: WantedAgent, state: State, directory: Directory): Planned {
  const { name, owner } = entry;
  const party = directory.hosted(name);
  const current = party?.current;
  if (!current) {
    const work = {
      type: 'addAgent',
      input: { ...additionOf(entry), labels: entry.labels },
    } as const;
    return { entry, kind: 'agent', name, action: 'create', work };
  }

  if (current.owner.name !== owner) {
    const message = `${name} belongs to the owner ${current.owner.name}, which cannot change. Write \`owner: ${current.owner.name}\`.`;
    return [problemAt(entry.at('owner'), message)];
  }
  if (current.runtime && !kindOf(entry)) {
    const message = `${name} has a runtime, which cannot be taken away. Give its upstream, webhook or worker.`;
    return [problemAt(entry.at(), message)];
  }

  const step = { entry, kind: 'agent', name, id: current.did } as const;
  const note = stoppedNoteOf(party);
  if (note) return { ...step, action: 'held', note };
  const { pruned: returns } = current;
  const warnings = state.differingAgents.get(name);
  const labels = isDeepStrictEqual(current.labels, entry.labels) ? undefined : entry.labels;
  if (!warnings && !returns && !labels) return { ...step, action: 'unchanged' };
  const seen = changesOf(entry, current);
  const changes = warnings && seen.length === 0 ? [unseenChangeOf(entry)] : seen;
  return {
    ...step,
    action: 'update',
    changes: [...(returns ? ['status'] : []), ...(labels ? ['labels'] : []), ...changes],
    note: returns ? 'It was pruned, and returns.' : undefined,
    warnings,
    work: {
      type: 'changeAgent',
      agent: name,
      labels,
      refresh: warnings && refreshOf(entry),
      returns,
    },
  };
}
