import { OWN_CEDAR, type Proposal } from '@handfast/arp';
import type { Connection, Grant, Renew } from '@handfast/contracts';
import { draftOf } from '@handfast/decision';
import { hasCode } from '@handfast/errors';
import type { Located, WantedConnection } from '../manifest/manifest.ts';
import { type Place, type Problem, problemAt, refusalAt } from '../problems.ts';
import type { State } from '../state.ts';
import { type Directory, stoppedNoteOf } from './directory.ts';
import { expiryAt, type Issued, verdictOf } from './history.ts';
import { differences, type Planned, type Step } from './step.ts';

export const connectionNameOf = (agent: string, peer: string): string => `${peer} -> ${agent}`;

/** The field that a refusal of terms is about. */
export function placeOfRefusal(entry: Located, error: unknown): Place {
  if (hasCode(error, 'scope_invalid')) return entry.at('scopes');
  return hasCode(error, 'obligation_unsupported') ? entry.at('obligations') : entry.at();
}

/** The owner's own Cedar, if there is any, follows what the scopes compile to. */
function split(
  policies: string[],
  scopes: { id: string }[],
): { scoped: Set<string>; own?: string } {
  if (!scopes.some(({ id }) => id === OWN_CEDAR)) return { scoped: new Set(policies) };
  return { scoped: new Set(policies.slice(0, -1)), own: policies.at(-1) };
}

function changesOf(connection: Connection, draft: Proposal): string[] {
  const signed = split(connection.policies, connection.scopes);
  const wanted = split(draft.cedar_policies, draft.scope_selections);
  return differences({
    purpose: [connection.purpose, draft.purpose],
    scopes: [signed.scoped, wanted.scoped],
    policy: [signed.own, wanted.own],
    // Their order is that in which replies are filtered.
    obligations: [connection.obligations, draft.obligations],
  });
}

function statusOf({ status, suspendedBy }: Connection): Issued['status'] {
  if (status === 'revoked') return status;
  return suspendedBy.length > 0 ? 'suspended' : 'active';
}

const isAccepted = ({ countersigner }: Connection): boolean => countersigner !== null;

/** It never falls, so the gateway can tell by it that a plan is stale. */
export const countAccepted = (connections: Connection[]): number =>
  connections.filter(isAccepted).length;

/** A rotation gives a new connection the old one's expiry, which does not shorten its terms. */
function issueOf({ line, expires, createdAt }: Connection, all: Connection[]): number {
  const first = all.findLast((one) => one.line === line && one.expires === expires);
  return Date.parse(first?.createdAt ?? createdAt);
}

/** Adds to a step how its line is to be renewed, which changes no terms. */
export function withRenewal(
  step: Step,
  ours: Connection[],
  { renew, overlap }: { renew: Renew; overlap?: number },
): Step {
  if (step.action === 'held') return step;
  const current = ours.find(({ connectionId }) => connectionId === step.id);
  const { overlapSeconds: was = 0, renew: is = 'manual' } = current ?? {};
  const overlapSeconds = overlap ?? was;
  const changes = differences({ renew: [is, renew], overlap: [was, overlapSeconds] });
  if (changes.length === 0) return step;
  const renewal = { renew, overlapSeconds };
  if (!current) return { ...step, renewal };
  return { ...step, renewal, action: 'update', changes: [...(step.changes ?? []), ...changes] };
}

/** How each of those that came into force, and that nothing has replaced, differs from `draft`. */
export function historyOf(connections: Connection[], draft: Proposal): Issued[] {
  const accepted = connections.filter(isAccepted);
  const replaced = new Set(accepted.map(({ replaces }) => replaces));
  return accepted
    .filter(({ connectionId, reason }) => !replaced.has(connectionId) && !successorIn(reason))
    .filter(({ reason }) => reason !== 'pruned')
    .map((connection) => ({
      id: connection.connectionId,
      status: statusOf(connection),
      issuedAt: issueOf(connection, accepted),
      expiresAt: Date.parse(connection.expires),
      changes: changesOf(connection, draft),
    }));
}

export const successorIn = (reason: string | null): string | undefined =>
  reason?.match(/^superseded_by:(.+)/)?.[1];

type WithTerms = Located & Pick<WantedConnection, 'purpose' | 'scopes' | 'obligations' | 'cedar'>;

export function termsOf({ purpose, scopes, obligations, cedar }: WithTerms): Grant {
  return { purpose, scopes, obligations, policy: cedar?.source };
}

/** The terms that an entry would give, or why it can give none. */
export function draftFor(
  entry: WithTerms,
  parties: Pick<Proposal, 'subject' | 'audience'>,
  { catalog }: State,
  now: number,
): Proposal | Problem[] {
  try {
    const ids = {
      issuer: parties.subject,
      connectionId: 'conn_planned',
      proposalId: 'prop_planned',
    };
    return draftOf({ ...termsOf(entry), ...parties }, { ...ids, now: new Date(now), catalog });
  } catch (error) {
    return [refusalAt(placeOfRefusal(entry, error), error)];
  }
}

/** An entry stands for the connections on which its peer calls its agent. */
export function planConnection(
  entry: WantedConnection,
  state: State,
  directory: Directory,
  now: number,
): Planned {
  const [agent, peer] = [directory.hosted(entry.agent), directory.hosted(entry.peer)];
  if (!agent || !peer) {
    return (['agent', 'peer'] as const).flatMap((field) =>
      directory.hosted(entry[field]) ? [] : directory.missing(entry[field], entry, field),
    );
  }

  const { expires } = entry;
  const draft = draftFor(entry, { subject: agent.did, audience: peer.did }, state, now);
  if (Array.isArray(draft)) return draft;

  const ours = state.connections.filter(
    ({ kind, subject, audience }) =>
      kind === 'hosted' && subject === agent.did && audience === peer.did,
  );
  const { replaces = [], ...verdict } = verdictOf(historyOf(ours, draft), entry, now);

  const step = {
    entry,
    kind: 'connection' as const,
    name: connectionNameOf(agent.name, peer.name),
    covers: ours.map(({ connectionId }) => connectionId),
    needs: [agent.name, peer.name],
  };
  if (verdict.action === 'held' || verdict.action === 'unchanged')
    return withRenewal({ ...step, ...verdict }, ours, entry);
  const note = stoppedNoteOf(agent, peer);
  if (note) return { ...step, id: verdict.id, action: 'held', note };

  const problems = Object.entries({ agent, peer }).flatMap(([field, { owner }]) => {
    const message = `The owner ${owner} holds its own key, so only it can sign. Use \`handfast pair\`.`;
    return state.keyHolders.has(owner) ? problemAt(entry.at(field), message) : [];
  });
  if (Date.parse(expiryAt(expires, now)) <= now)
    problems.push(problemAt(entry.at('expires'), 'This expiry is in the past.'));
  if (replaces.length > 1) {
    const message = `These agents have several connections: ${replaces.join(', ')}. Revoke all but the one to renew.`;
    problems.push(problemAt(entry.at(), message));
  }
  if (problems.length > 0) return problems;

  const offer = {
    ...termsOf(entry),
    agent: agent.name,
    peer: peer.name,
    replaces: replaces[0],
    overlapSeconds: replaces[0] ? entry.overlap : undefined,
    afresh: true,
  };
  // A run that was cut off between the two signatures leaves an invitation that nobody has.
  const retires = ours
    .filter((one) => one.status === 'proposed' && changesOf(one, draft).length === 0)
    .map(({ connectionId }) => connectionId);
  const work = {
    type: 'connect',
    offer,
    expires,
    ifEarlier: countAccepted(ours),
    draft,
    runtime: agent.runtime,
  } as const;
  return withRenewal({ ...step, ...verdict, work, retires }, ours, entry);
}
