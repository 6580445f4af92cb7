import { catalogOf } from '@handfast/arp';
import { CALL_ACTION } from '@handfast/arpa';
import { type ErrorCode, hasCode, messageOf } from '@handfast/errors';
import { call } from '../admin/client.ts';
import { readPages } from '../admin/paging.ts';
import { inParallel } from './in-parallel.ts';
import type { Manifest } from './manifest/manifest.ts';
import { additionOf, reachOptionsOf, refreshOf } from './plan/agents.ts';
import { Directory } from './plan/directory.ts';
import type { State } from './state.ts';

const except =
  (...codes: ErrorCode[]) =>
  (error: unknown): undefined => {
    if (!hasCode(error, ...codes)) throw error;
  };

/** Changes nothing. */
export async function observe(manifest: Manifest): Promise<State> {
  const [agents, guardrails, grants, connections, scopes] = await Promise.all([
    readPages({}, (page) => call('listAgents', page)),
    readPages({}, (page) => call('listGuardrails', page)),
    readPages({}, (page) => call('listGrants', page)),
    readPages({}, (page) => call('listConnections', page)),
    readPages({}, (page) => call('listScopes', page)),
  ]);
  const state: State = {
    agents: agents.items,
    differingAgents: new Map(),
    keyHolders: new Set(),
    remoteAgents: new Map(),
    guardrails: guardrails.items,
    grants: grants.items,
    connections: connections.items,
    peers: new Map(),
    catalog: catalogOf(scopes.items),
  };
  const directory = new Directory(manifest, state);

  // The gateway never gives a credential out. Adding an agent that exists only compares the two.
  const existing = manifest.agents.filter(({ name }) => directory.hosted(name)?.current);
  await inParallel(existing, async (agent) => {
    // An entry that the gateway refuses is reported at its line, when its step is carried out.
    const same = await call('addAgent', additionOf(agent)).catch(
      except('agent_exists', 'invalid_request'),
    );
    if (same) return;
    const warnings = await call('refreshAgent', { ...refreshOf(agent), dryRun: true }).then(
      (foreseen) => foreseen.warnings ?? [],
      (error: unknown) => [`This change may fail. ${messageOf(error)}`],
    );
    state.differingAgents.set(agent.name, warnings);
  });

  await inParallel(manifest.peers, async (entry) => {
    const { agent, url } = entry;
    if (directory.hosted(agent)?.current)
      state.peers.set(entry, await call('comparePeer', { agent, url, ...reachOptionsOf(entry) }));
  });

  const parties = manifest.connections.flatMap(({ agent, peer }) => [agent, peer]);
  await inParallel(
    new Set(parties.map((party) => directory.hosted(party)?.owner)),
    async (owner) => {
      const agent = state.agents.find((one) => one.owner.name === owner);
      const keys = agent && (await call('showAgentKeys', { agent: agent.name }));
      if (owner && keys?.owner.heldBy === 'owner') state.keyHolders.add(owner);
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
