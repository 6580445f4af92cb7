import { isDeepStrictEqual } from 'node:util';
import { hasCode } from '@handfast/errors';
import { call } from '../../admin/client.ts';
import { type EventType, type History, successorIn } from './history.ts';
import { ByHand, repeat, type Rules, secondsUntil, type Step, undo } from './step.ts';

type Stop = 'suspendConnection' | 'revokeConnection';

const STAND_IN = {
  purpose: 'Stands for a stopped connection that a restore lost.',
  policy: 'permit (principal, action, resource) when { false };',
};

const OFFERED = 'The old bearer is retired, but the partner has not taken the new terms.';
/** An overlap starts when the gateway gets the request, a little after it was reckoned here. */
const LATENCY_SECONDS = 10;

/** To stop a connection also keeps its two agents out of agreements, even if it is itself lost. */
async function stop(route: Stop, connectionId: string, history: History): Promise<unknown> {
  try {
    return await call(route, { connectionId: history.lineOf(connectionId) });
  } catch (error) {
    const proposal = history.proposalOf(connectionId);
    if (!hasCode(error, 'connection_not_found') || proposal?.kind !== 'hosted') throw error;
    const { audience: from, subject: to } = proposal.terms;
    const now = await call('canCall', { from, to });
    if (!now.allowed || now.agreement === null) throw error;
    if (now.connectionId !== null) return call(route, { connectionId: now.connectionId });
    // A stop is a connection's, so one that permits nothing takes the place of the lost one.
    const { invitation } = await call('proposeConnection', { agent: to, peer: from, ...STAND_IN });
    const standIn = await call('acceptInvitation', { invitation });
    return call('revokeConnection', { connectionId: standIn.connectionId });
  }
}

/** The new terms were signed after the backup, so all that can be repeated is the end of the old. */
function renewal(connectionId: string, successor: string, history: History): Step | undefined {
  const [old, next] = [connectionId, successor].map((id) => history.proposalOf(id));
  if (!old || old.agreement) return undefined;
  const rules = [old, next].map((one) => [one?.terms.cedar_policies, one?.terms.obligations]);
  if (isDeepStrictEqual(rules[0], rules[1]))
    return old.kind === 'local' ? undefined : retirement(connectionId, history);
  const line = history.lineOf(connectionId);
  return repeat(`terms ${line}`, `Renew ${connectionId} on other terms`, async () => {
    await call('revokeConnection', { connectionId: line });
    throw new ByHand('The old terms are revoked. Pair again on the new ones.');
  });
}

/** However often a line's bearer was replaced, once is enough, with the overlap that ends soonest. */
function retirement(connectionId: string, history: History): Step {
  const line = history.lineOf(connectionId);
  return repeat(`bearer ${line}`, `Replace the bearer of ${line}`, async () => {
    let newest = await call('showConnection', { connectionId: line });
    while (newest.replacedBy)
      newest = await call('showConnection', { connectionId: newest.replacedBy });
    const isLive = newest.status === 'active' || newest.status === 'suspended';
    // One that the export does not know was made since the restore, and has a new bearer.
    if (!isLive || !history.proposalOf(newest.connectionId)) return;

    const overlaps = [...history.lostOf('BearerRetired'), ...history.lostOf('ConnectionRevoked')]
      .filter(({ data }) => history.lineOf(data.connectionId) === line)
      .map(({ data }) => secondsUntil(data.overlapUntil));
    const overlapSeconds = Math.min(...overlaps);
    // An earlier run has retired it, and its offer is still open.
    const { bearerRetiredAt: retiredAt } = newest;
    if (retiredAt && secondsUntil(retiredAt) <= overlapSeconds + LATENCY_SECONDS)
      throw new ByHand(OFFERED);

    const { status } = await call('rotateConnection', { connectionId: line, overlapSeconds }).catch(
      async (error: unknown) => {
        if (
          hasCode(error, 'not_permitted', 'upstream_invalid') &&
          newest.partner === newest.subject
        )
          throw new ByHand('The partner has replaced it, and the new one is lost. Pair again.');
        if (!hasCode(error, 'signature_required')) throw error;
        await call('revokeConnection', { connectionId: line });
        throw new ByHand('An owner holds its key, so it is revoked instead. Pair again.');
      },
    );
    if (status === 'proposed') throw new ByHand(OFFERED);
  });
}

export const CONNECTION_RULES = {
  PartnerFrozen: ({ did }) =>
    repeat(`freeze ${did}`, `Freeze the partner ${did}`, () => call('freeze', { partner: did })),
  PartnerUnfrozen: ({ did }) => undo(`freeze ${did}`),
  ConnectionSuspended: ({ connectionId, by, frozen }, history) =>
    frozen
      ? undefined
      : repeat(`suspension ${history.lineOf(connectionId)} ${by}`, `Suspend ${connectionId}`, () =>
          // One that has ended since is as stopped as it can be.
          stop('suspendConnection', connectionId, history).catch((error: unknown) => {
            if (!hasCode(error, 'connection_state')) throw error;
          }),
        ),
  ConnectionResumed: ({ connectionId, by }, history) =>
    undo(`suspension ${history.lineOf(connectionId)} ${by}`),
  ConnectionRevoked({ connectionId, reason }, history) {
    const successor = successorIn({ reason });
    if (successor) return renewal(connectionId, successor, history);
    const line = history.lineOf(connectionId);
    if (reason === 'pruned')
      return repeat(`end ${line}`, `Prune ${connectionId}`, () =>
        call('pruneConnection', { connectionId: line }),
      );
    // The change to the agreement, or to the labels, is repeated, and ends it again.
    if (history.proposalOf(connectionId)?.agreement && reason !== 'user_requested')
      return undefined;
    return repeat(`end ${line}`, `Revoke ${connectionId}`, () =>
      stop('revokeConnection', connectionId, history),
    );
  },
  BearerRetired: ({ connectionId }, history) => retirement(connectionId, history),
  RenewalSet({ connectionId, ...renewal }, history) {
    const line = history.lineOf(connectionId);
    if (renewal.renew === 'auto') return undo(`renewal ${line}`);
    return repeat(`renewal ${line}`, `Stop renewing ${connectionId}`, () =>
      call('setRenewal', { connectionId: line, ...renewal }),
    );
  },
} satisfies Partial<Rules<EventType>>;
