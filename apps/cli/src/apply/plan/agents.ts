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
  return { name: agent.name, owner: agent.owner, ...runtimeOf(agent) };
}

export function refreshOf(agent: WantedAgent): Arguments<'refreshAgent'> {
  return { agent: agent.name, ...runtimeOf(agent) };
}

const hrefOf = (url: string | undefined): string | undefined => url && new URL(url).href;

function kindOf({ upstream, webhook, worker }: WantedAgent): string | undefined {
  if (upstream) return 'a2a';
  if (webhook) return 'webhook';
  return worker ? 'worker' : undefined;
}

export function planAgent(entry: WantedAgent, state: State, directory: Directory): Planned {
  const { name, owner = name } = entry;
  const current = directory.hosted(name)?.current;
  if (!current) {
    const work = { type: 'addAgent', input: additionOf(entry) } as const;
    return { entry, kind: 'agent', name, action: 'create', work };
  }

  const { runtime } = current;
  if (current.owner.name !== owner) {
    const message = `${name} belongs to the owner ${current.owner.name}, which cannot change. Write \`owner: ${current.owner.name}\`.`;
    return [problemAt(entry.at('owner'), message)];
  }
  if (runtime && !kindOf(entry)) {
    const message = `${name} has a runtime, which cannot be taken away. Give its upstream, webhook or worker.`;
    return [problemAt(entry.at(), message)];
  }

  const step = { entry, kind: 'agent', name, id: current.did } as const;
  const note = stoppedNoteOf(current);
  if (note) return { ...step, action: 'held', note };
  if (!state.differingAgents.has(name)) return { ...step, action: 'unchanged' };
  const input = refreshOf(entry);
  const scopes = input.oauthScopes?.flatMap((text) => text.match(/\S+/g) ?? []);
  const seen = differences({
    runtime: [runtime?.kind, kindOf(entry)],
    credential: [runtime?.hasCredential ?? false, entry.credential !== undefined],
    endpoint: [runtime?.endpoint, hrefOf(entry.endpoint)],
    oauthTokenUrl: [runtime?.oauth?.tokenUrl, hrefOf(entry.oauthTokenUrl)],
    oauthClientId: [runtime?.oauth?.clientId, entry.oauthClientId],
    oauthScope: [asSet(runtime?.oauth?.scopes), asSet(scopes)],
    caFile: [runtime?.hasCa ?? false, entry.ca !== undefined],
    certFile: [runtime?.hasClientCertificate ?? false, entry.cert !== undefined],
    forwardHeader: [asSet(runtime?.forwardHeaders), asSet(input.forwardHeaders)],
    idempotent: [runtime?.idempotent ?? false, entry.idempotent],
    enforcesActions: [runtime?.enforcesActions ?? false, entry.enforcesActions],
    honours: [asSet(runtime?.obligations), asSet(entry.honours)],
  });
  const unseen = [
    'address',
    entry.credential && 'credential',
    (entry.ca ?? entry.cert) && 'certificate',
  ];
  return {
    ...step,
    action: 'update',
    changes: seen.length > 0 ? seen : [unseen.filter(Boolean).join(' or ')],
    warnings: state.differingAgents.get(name),
    work: { type: 'refreshAgent', input },
  };
}
