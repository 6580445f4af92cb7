import type { WantedPeer } from '../manifest/manifest.ts';
import { problemAt } from '../problems.ts';
import type { State } from '../state.ts';
import { reachOptionsOf } from './agents.ts';
import {
  connectionNameOf,
  countAccepted,
  draftFor,
  historyOf,
  termsOf,
  withRenewal,
} from './connections.ts';
import { type Directory, stoppedNoteOf } from './directory.ts';
import { expiryAt, verdictOf } from './history.ts';
import type { Planned } from './step.ts';

/** Until the gateway has named it. This matches nothing that exists. */
const UNBORN = { peer: 'did:new:peer:0', isSame: false };

/** An entry stands for the connections on which its agent calls the peer, and how that is reached. */
export function planPeer(
  entry: WantedPeer,
  state: State,
  directory: Directory,
  now: number,
): Planned {
  const agent = directory.hosted(entry.agent);
  if (!agent) return directory.missing(entry.agent, entry, 'agent');
  const { url, expires } = entry;
  const { peer, isSame } = state.peers.get(entry) ?? UNBORN;
  const draft = draftFor(entry, { subject: peer, audience: agent.did }, state, now);
  if (Array.isArray(draft)) return draft;

  const ours = state.connections.filter(
    ({ kind, subject, audience }) => kind === 'local' && subject === peer && audience === agent.did,
  );
  const { replaces: _, ...verdict } = verdictOf(historyOf(ours, draft), entry, now);
  const step = {
    entry,
    kind: 'peer' as const,
    name: connectionNameOf(url, agent.name),
    covers: ours.map(({ connectionId }) => connectionId),
    needs: [agent.name],
    ...verdict,
  };
  const isPast = Date.parse(expiryAt(expires, now)) <= now;
  const keepsTerms = verdict.action === 'unchanged';
  if (verdict.action === 'held' || (keepsTerms && (isSame || isPast)))
    return withRenewal(step, ours, entry);
  const note = stoppedNoteOf(agent);
  if (note) return { ...step, action: 'held', changes: [], note };
  if (isPast) return [problemAt(entry.at('expires'), 'This expiry is in the past.')];

  const input = { agent: agent.name, url, ...reachOptionsOf(entry) };
  const isMoved = !isSame && verdict.action !== 'create';
  const changes = [...(verdict.changes ?? []), ...(isMoved ? ['how it is reached'] : [])];
  if (keepsTerms)
    return withRenewal(
      { ...step, action: 'update', changes, work: { type: 'reachPeer', input } },
      ours,
      entry,
    );
  const offer = {
    ...input,
    ...termsOf(entry),
    purpose: draft.purpose,
    afresh: true,
    ifEarlier: countAccepted(ours),
  };
  return withRenewal(
    { ...step, changes, work: { type: 'addPeer', offer, expires, draft } },
    ours,
    entry,
  );
}
