import type { Agreement, AgreementRef } from '@handfast/contracts';

/** Two hosted agents, in one direction. */
export interface Pair {
  caller: string;
  callee: string;
}

/** All that says which connection a pair should have. */
export interface PairState {
  /** The agreement that covers it. */
  agreement: Agreement | null;
  /** A connection that its owners made themselves, and that works. */
  explicit: string | null;
  /** A connection whose suspension or revocation keeps it out of agreements. */
  stop: string | null;
  /** Its active connection from an agreement. That may have expired. */
  held: (AgreementRef & { id: string; expires: string }) | null;
  /** How many connections it has ever had from agreements. */
  signed: number;
}

export type Ending =
  'pair_stopped' | 'agreement_ended' | 'agreement_unusable' | 'explicit_connection';

export type Move =
  | { type: 'keep' }
  | { type: 'end'; connectionId: string; reason: Ending }
  | { type: 'sign'; agreement: Agreement; replaces?: string };

/** Only a call is consent to a first connection. */
export function moveFor(
  { agreement, explicit, stop, held }: PairState,
  cause: 'call' | 'change',
  now: Date,
): Move {
  const keep = { type: 'keep' } as const;
  if (!held)
    return agreement && !explicit && !stop && cause === 'call' ? { type: 'sign', agreement } : keep;
  const end = (reason: Ending): Move => ({ type: 'end', connectionId: held.id, reason });
  if (stop) return end('pair_stopped');
  if (!agreement) return end('agreement_ended');
  const isCurrent = held.name === agreement.name && held.version === agreement.version;
  if (isCurrent && Date.parse(held.expires) > now.getTime()) return keep;
  return explicit ? end('explicit_connection') : { type: 'sign', agreement, replaces: held.id };
}
