import type { Connection } from './connection.ts';
import type { Accept, Step } from './connections.ts';
import { lifetimeOf } from './schedule.ts';
import { isPartnersGrant } from './signatories.ts';

/** A bearer never outlasts the expiry that is signed in it. */
export function overlapEndOf({ terms }: Connection, seconds = 0, now: Date): string | undefined {
  const end = Math.min(now.getTime() + seconds * 1_000, Date.parse(terms.expires));
  return end > now.getTime() ? new Date(end).toISOString() : undefined;
}

function inheriting(accept: Accept, old: Connection): Accept {
  const { offered, unattended } = accept;
  // Only a person lengthens a partner's grant, or the partner could do so a step at a time.
  const keepsLifetime =
    isPartnersGrant(old) && (unattended || offered.terms.expires === old.terms.expires);
  return {
    ...accept,
    offered: keepsLifetime ? { ...offered, lifetimeSeconds: lifetimeOf(old) } : offered,
    line: old.line ?? old.terms.connection_id,
    renewal: accept.renewal ?? old.renewal ?? undefined,
  };
}

export interface Succession {
  old: Connection;
  accept: Accept;
  /** A suspension refuses a renewal, unless it is to go on in the new connection. */
  keepsSuspension?: boolean;
  now: Date;
}

/**
 * The steps of the one commit in which a renewal continues a line. The callee's gateway ends the old
 * connection in it, and then tells the caller's. So the caller always holds at least one that works.
 */
export function stepsOf({ old, accept, keepsSuspension, now }: Succession): [Accept, ...Step[]] {
  const { connectionId: successor, offered } = accept;
  const carries = keepsSuspension && old.holds.includes('owner') ? old.suspension : undefined;
  const change = { connectionId: old.terms.connection_id, successor, carries };
  const overlapUntil = overlapEndOf(old, offered.overlapSeconds, now);
  const steps: [Accept, ...Step[]] = [
    inheriting(accept, old),
    isPartnersGrant(old)
      ? { type: 'take-renewal', ...change }
      : { type: 'supersede', ...change, overlapUntil },
  ];
  if (carries)
    steps.push({ type: 'suspend', connectionId: successor, overrules: false, carried: carries });
  return steps;
}
