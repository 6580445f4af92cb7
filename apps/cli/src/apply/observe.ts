import { catalogOf } from '@handfast/arp';
import { CALL_ACTION } from '@handfast/arpa';
import type { Page } from '@handfast/contracts';
import { type ErrorCode, hasCode, messageOf } from '@handfast/errors';
import { call } from '../admin/client.ts';
import { type PagingOptions, readPages } from '../admin/paging.ts';
import { inParallel, MANY_AT_ONCE, type ProgressOf } from './in-parallel.ts';
import type { Manifest, WantedAgent } from './manifest/manifest.ts';
import { additionOf, changesOf, comparisonOf, refreshOf, storedOf } from './plan/agents.ts';
import { Directory } from './plan/directory.ts';
import { Inventory } from './plan/inventory.ts';
import type { State } from './state.ts';

const except =
  (...codes: ErrorCode[]) =>
  (error: unknown): undefined => {
    if (!hasCode(error, ...codes)) throw error;
  };

const all = async <Item>(readPage: (page: PagingOptions) => Promise<Page<Item>>): Promise<Item[]> =>
  (await readPages({}, readPage)).items;

/** The warnings about an agent's change, or nothing if it is as its entry says. */
async function foresee(entry: WantedAgent): Promise<string[] | undefined> {
  // The gateway never gives a credential out. Adding an agent that exists only compares the two.
  // An entry that the gateway refuses is reported at its line, when its step is carried out.
  const same = await call('addAgent', additionOf(entry)).catch(
    except('agent_exists', 'invalid_request', 'not_permitted'),
  );
  if (same) return undefined;
  return call('refreshAgent', { ...refreshOf(entry), dryRun: true }).then(
    (foreseen) => foreseen.warnings ?? [],
    (error: unknown) => [`This change may fail. ${messageOf(error)}`],
  );
}

/** Changes nothing. */
export async function observe(manifest: Manifest, progressOf: ProgressOf): Promise<State> {
  const { role, owner } = manifest.scope;
  const isOwner = role === 'owner';
  const [
    agents,
    issuers,
    identities,
    guardrails,
    grants,
    agreements,
    connections,
    channels,
    scopes,
    inventory,
  ] = await Promise.all([
    all((page) => call('listAgents', page)),
    all((page) => call('listIssuers', page)),
    all((page) => call('listIdentities', page)),
    isOwner ? [] : all((page) => call('listGuardrails', page)),
    isOwner ? [] : all((page) => call('listGrants', page)),
    all((page) => call('listAgreements', page)),
    all((page) => call('listConnections', page)),
    all((page) => call('listChannels', page)),
    all((page) => call('listScopes', page)),
    call('showInventory', { owner }),
  ]);
  const state: State = {
    agents,
    issuers,
    identities,
    differingAgents: new Map(),
    keyHolders: new Set(),
    remoteAgents: new Map(),
    guardrails,
    grants,
    agreements,
    connections: connections.filter(({ agreement }) => !agreement),
    peers: new Map(),
    channels,
    catalog: catalogOf(scopes),
    inventory: new Inventory(inventory.items),
  };
  const directory = new Directory(manifest, state);

  const doubtful = manifest.agents.filter((entry) => {
    const current = directory.hosted(entry.name)?.current;
    if (current?.owner.name !== entry.owner) return false;
    return (
      changesOf(entry, current).length > 0 || (role !== 'auditor' && storedOf(entry).length > 0)
    );
  });
  await inParallel(
    doubtful,
    async (entry) => {
      const warnings = role === 'auditor' ? [] : await foresee(entry);
      if (warnings) state.differingAgents.set(entry.name, warnings);
    },
    { atOnce: MANY_AT_ONCE, progress: progressOf('Comparing agents', doubtful.length) },
  );

  await inParallel(manifest.peers, async (entry) => {
    const { agent, url } = entry;
    if (directory.hosted(agent)?.current)
      state.peers.set(entry, await call('comparePeer', { agent, url, ...comparisonOf(entry) }));
  });

  const parties = manifest.connections.flatMap(({ agent, peer }) => [agent, peer]);
  const groups = manifest.agreements.flatMap(({ agents, peers }) => [agents.owner, peers.owner]);
  await inParallel(
    new Set([...parties.map((party) => directory.hosted(party)?.owner), ...groups]),
    async (name) => {
      const agent = state.agents.find((one) => one.owner.name === name);
      const keys = agent && (await call('showAgentKeys', { agent: agent.name }));
      if (name && keys?.owner.heldBy === 'owner') state.keyHolders.add(name);
    },
  );

  const granted = manifest.grants.flatMap(({ agent, actions, resources = [], delegates = [] }) => [
    agent,
    ...delegates,
    ...(actions.includes(CALL_ACTION) ? resources : []),
  ]);
  await inParallel(new Set(granted.filter((agent) => !directory.hosted(agent))), async (agent) => {
    const found = (await call('resolveAgent', { agent }).catch(except('agent_not_found')))?.agent;
    if (found)
      state.remoteAgents.set(agent, { agentId: found.agent_id, status: found.registration_status });
  });

  const inForce = new Set(state.guardrails.map(({ name }) => name));
  await inParallel(manifest.guardrails, async ({ name }) => {
    if (inForce.has(name)) return;
    const removed = await call('showGuardrail', { name }).catch(except('guardrail_not_found'));
    if (removed) state.guardrails.push(removed);
  });
  return state;
}
