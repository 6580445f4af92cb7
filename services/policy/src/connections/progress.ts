import type { PolicyEvent, Renewal, Side } from '@handfast/contracts';
import type { ConnectionStatus } from '@handfast/decision';

/** What changes in a connection's life. The stream and the table hold the same. */
export interface Progress {
  status: ConnectionStatus;
  /** The sides that have suspended it. Each can lift only its own hold. */
  holds: Side[];
  countersigner: string | null;
  /** Counts our changes that a partner should hear of: an acceptance, and then notices. */
  sequence: number;
  acknowledged: number;
  reason: string | null;
  /** The first connection of its line, if that is another. */
  line: string | null;
  renewal: Renewal | null;
  /** The renewal that waits on the partner. */
  pending: string | null;
  /** The renewal that has taken its place, and until when its bearer works all the same. */
  successor: string | null;
  overlap: string | null;
  /** From when a rotation stops its bearer. */
  retired: string | null;
  /** Once the partner's owner has changed its key: the last that is trusted, and the last seen. */
  rekeyed: { trusted: string; seen: string; time: string; count: number } | null;
}

export const PROPOSED: Progress = {
  status: 'proposed',
  holds: [],
  countersigner: null,
  sequence: 0,
  acknowledged: 0,
  reason: null,
  line: null,
  renewal: null,
  pending: null,
  successor: null,
  overlap: null,
  retired: null,
  rekeyed: null,
};

export const PROGRESS_EVENTS = [
  'ConnectionAccepted',
  'ConnectionSuspended',
  'ConnectionResumed',
  'ConnectionRevoked',
  'PartnerInformed',
  'RenewalSet',
  'RenewalBegun',
  'BearerRetired',
  'PartnerKeyFollowed',
  'PartnerKeyChanged',
] as const;
export type ProgressEvent = Extract<PolicyEvent, { type: (typeof PROGRESS_EVENTS)[number] }>;

export function advance<State extends Progress>(
  state: State,
  { type, data, time }: ProgressEvent & { time: string },
): State {
  if (type === 'PartnerInformed') return { ...state, acknowledged: data.sequence };
  if (type === 'RenewalSet')
    return { ...state, renewal: { renew: data.renew, overlapSeconds: data.overlapSeconds } };
  if (type === 'RenewalBegun') return { ...state, pending: data.successor };
  if (type === 'BearerRetired') return { ...state, retired: data.overlapUntil ?? time };
  if (type === 'PartnerKeyFollowed' || type === 'PartnerKeyChanged') {
    const trusted = type === 'PartnerKeyFollowed' ? data.now : data.was;
    const count = (state.rekeyed?.count ?? 0) + 1;
    return { ...state, rekeyed: { trusted, seen: data.now, time, count } };
  }
  const sequence = state.sequence + Number(data.by === 'owner');
  if (type === 'ConnectionAccepted') {
    const { countersigner, line = null } = data;
    const renewal = state.renewal ?? data.renewal ?? null;
    return { ...state, status: 'active', countersigner, sequence, line, renewal };
  }
  if (type === 'ConnectionRevoked') {
    // A partner that ended it knows already, and one that never accepted has nothing to stop.
    const isNews =
      data.by === 'owner' && (state.status !== 'proposed' || data.reason === 'declined');
    const acknowledged = isNews ? state.acknowledged : sequence;
    const { reason, successor = null, overlapUntil: overlap = null } = data;
    const end = { reason, successor, overlap, pending: null };
    return { ...state, ...end, status: 'revoked', holds: [], sequence, acknowledged };
  }
  const holds = state.holds.filter((side) => side !== data.by);
  if (type === 'ConnectionSuspended') holds.push(data.by);
  return { ...state, status: holds.length > 0 ? 'suspended' : 'active', holds, sequence };
}
