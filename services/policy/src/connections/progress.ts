import type { PolicyEvent, Side } from '@handfast/contracts';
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
}

export const PROPOSED: Progress = {
  status: 'proposed',
  holds: [],
  countersigner: null,
  sequence: 0,
  acknowledged: 0,
  reason: null,
};

export const PROGRESS_EVENTS = [
  'ConnectionAccepted',
  'ConnectionSuspended',
  'ConnectionResumed',
  'ConnectionRevoked',
  'PartnerInformed',
] as const;
export type ProgressEvent = Extract<PolicyEvent, { type: (typeof PROGRESS_EVENTS)[number] }>;

export function advance<State extends Progress>(
  state: State,
  { type, data }: ProgressEvent,
): State {
  if (type === 'PartnerInformed') return { ...state, acknowledged: data.sequence };
  const sequence = state.sequence + Number(data.by === 'owner');
  if (type === 'ConnectionAccepted')
    return { ...state, status: 'active', countersigner: data.countersigner, sequence };
  if (type === 'ConnectionRevoked') {
    // A partner that ended it knows already, and one that never accepted has nothing to stop.
    const isNews =
      data.by === 'owner' && (state.status !== 'proposed' || data.reason === 'declined');
    const acknowledged = isNews ? state.acknowledged : sequence;
    return { ...state, status: 'revoked', holds: [], reason: data.reason, sequence, acknowledged };
  }
  const holds = state.holds.filter((side) => side !== data.by);
  if (type === 'ConnectionSuspended') holds.push(data.by);
  return { ...state, status: holds.length > 0 ? 'suspended' : 'active', holds, sequence };
}
