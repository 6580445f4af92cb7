import { assertEvaluable, CALL_ACTION } from '@handfast/arpa';
import { GrantRequest, type IssuedGrant } from '@handfast/contracts';
import type { z } from 'zod';
import { grantOf } from '../../authority/grant-options.ts';
import type { WantedGrant } from '../manifest/manifest.ts';
import { problemAt, refusalAt } from '../problems.ts';
import type { State } from '../state.ts';
import { type Directory, stoppedNoteOf } from './directory.ts';
import { expiryAt, verdictOf } from './history.ts';
import { asSet, differences, type Planned } from './step.ts';

type Request = z.output<typeof GrantRequest>;

export const grantNameOf = (agent: string, principal: string, actions: string[]): string =>
  `${agent} for ${principal}: ${actions.join(' ')}`;

export const expiryOf = ({ effective_until: until }: IssuedGrant): number =>
  until === null ? Infinity : Date.parse(until);

function requestOf(entry: WantedGrant): Request {
  return GrantRequest.parse(
    grantOf({
      ...entry,
      action: entry.actions,
      resource: entry.resources,
      purpose: entry.purposes,
      jurisdiction: entry.jurisdictions,
      prohibit: entry.prohibitions,
      delegate: entry.delegates,
      expires: undefined,
    }),
  );
}

function changesOf(grant: IssuedGrant, wanted: Request, directory: Directory): string[] {
  const idsOf = (agents: string[] = []): string[] =>
    agents.map((agent) => directory.registered(agent)?.agentId ?? agent);
  const { resource_scope: resources, action_classes: actions } = wanted;
  return differences({
    actions: [asSet(grant.action_classes), asSet(actions)],
    resources: [
      asSet(grant.resource_scope),
      asSet(actions.includes(CALL_ACTION) ? idsOf(resources) : resources),
    ],
    purposes: [asSet(grant.purpose_scope), asSet(wanted.purpose_scope)],
    jurisdictions: [asSet(grant.jurisdiction_scope), asSet(wanted.jurisdiction_scope)],
    prohibitions: [asSet(grant.prohibitions), asSet(wanted.prohibitions)],
    currency: [grant.limits?.currency, wanted.limits?.currency],
    perTransaction: [grant.limits?.per_transaction, wanted.limits?.per_transaction],
    aggregate: [grant.limits?.aggregate, wanted.limits?.aggregate],
    approvalAbove: [grant.required_approvals, wanted.required_approvals],
    delegation: [grant.delegation_mode, wanted.delegation_mode],
    delegates: [asSet(grant.delegates), asSet(idsOf(wanted.delegates))],
  });
}

/** An entry stands for the principal's own grants to the agent that have an action of the entry's. */
export function planGrant(
  entry: WantedGrant,
  state: State,
  directory: Directory,
  now: number,
): Planned {
  const { principal, actions, expires, delegates = [] } = entry;
  const holder = directory.registered(entry.agent);
  const problems = delegates.flatMap((delegate, index) =>
    directory.registered(delegate) ? [] : directory.missing(delegate, entry, 'delegates', index),
  );
  const request = requestOf(entry);
  try {
    assertEvaluable(request);
  } catch (error) {
    problems.push(refusalAt(entry.at('actions'), error));
  }
  if (!holder) return [...directory.missing(entry.agent, entry, 'agent'), ...problems];
  if (problems.length > 0) return problems;

  const ofPair = state.grants.filter(
    ({ subject, derives_from: parent }) =>
      subject.agent === holder.agentId && subject.principal === principal && !parent,
  );
  const superseded = new Set(ofPair.flatMap(({ supersedes = [] }) => supersedes));
  const ours = ofPair.filter((grant) => grant.action_classes.some((one) => actions.includes(one)));
  const history = ours
    .filter(({ record_id: id }) => !superseded.has(id))
    .filter(
      ({ record_id: id, status }) =>
        status !== 'revoked' || !state.inventory.wasPruned({ kind: 'grant', id }),
    )
    .map((grant) => ({
      id: grant.record_id,
      status: grant.status,
      issuedAt: Date.parse(grant.issued_at),
      expiresAt: expiryOf(grant),
      changes: changesOf(grant, request, directory),
    }));
  const { replaces, ...verdict } = verdictOf(history, entry, now);
  // Those superseded already are still live if a run was cut off before it revoked them.
  const retires = ours
    .filter((grant) => grant.status === 'active' && expiryOf(grant) > now)
    .map(({ record_id: id }) => id)
    .filter((id) => superseded.has(id) || replaces?.includes(id));

  const step = {
    entry,
    kind: 'grant' as const,
    name: grantNameOf(holder.name, principal, actions),
    covers: ours.map(({ record_id: id }) => id),
    needs: [entry.agent, ...delegates, ...(entry.resources ?? [])].map((one) =>
      directory.nameOf(one),
    ),
  };
  if (verdict.action === 'held') return { ...step, ...verdict };
  if (verdict.action === 'unchanged') {
    if (retires.length === 0) return { ...step, ...verdict };
    return { ...step, ...verdict, action: 'update', changes: ['superseded grant'], retires };
  }
  const note = stoppedNoteOf(holder);
  if (note) return { ...step, id: verdict.id, action: 'held', note };
  if (Date.parse(expiryAt(expires, now)) <= now)
    return [problemAt(entry.at('expires'), 'This expiry is in the past.')];
  const input = { ...request, supersedes: replaces, ifEarlier: ours.length };
  return { ...step, ...verdict, work: { type: 'issueGrant', input, expires }, retires };
}
