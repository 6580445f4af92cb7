// Grants and connections never change, so an entry has a history of them. One rule judges both.
import type { Expiry, Period } from '../manifest/schema.ts';
import type { Step } from './step.ts';

/** A lifetime is measured from the gateway's clock to an expiry that this machine's clock gave. */
const LIFETIME_TOLERANCE_MS = 15 * 60_000;

/** A grant or connection that came into force, and that nothing has replaced. */
export interface Issued {
  id: string;
  status: 'active' | 'suspended' | 'revoked';
  issuedAt: number;
  expiresAt: number;
  /** The fields, other than the expiry, in which it differs from the entry. */
  changes: string[];
}

export interface Verdict extends Pick<Step, 'action' | 'id' | 'changes' | 'note'> {
  /** What an update replaces. */
  replaces?: string[];
}

export function expiryAt(expires: Expiry, now: number): string {
  return 'instant' in expires ? expires.instant : new Date(now + expires.lifetimeMs).toISOString();
}

function changesOf({ changes, issuedAt, expiresAt }: Issued, expires: Expiry): string[] {
  const isSame =
    'instant' in expires
      ? Date.parse(expires.instant) === expiresAt
      : Math.abs(expiresAt - issuedAt - expires.lifetimeMs) <= LIFETIME_TOLERANCE_MS;
  return isSame ? changes : [...changes, 'expires'];
}

/** `all` is newest first. */
export function verdictOf(
  all: Issued[],
  { expires, renewBefore, reinstates }: Period & { reinstates?: string },
  now: number,
): Verdict {
  // To reinstate one also sets aside the revocations before it, but never a later one.
  const reinstated = all.findIndex(({ id }) => id === reinstates);
  const history = all.filter(
    ({ status }, index) => status !== 'revoked' || reinstated === -1 || index < reinstated,
  );
  const active = history.filter(({ status }) => status === 'active');
  const live = active.filter(({ expiresAt }) => expiresAt > now);

  const same = active.find((one) => changesOf(one, expires).length === 0);
  if (same && same.expiresAt - renewBefore > now) return { action: 'unchanged', id: same.id };
  if (same && 'instant' in expires)
    return { action: 'unchanged', id: same.id, note: 'It has expired.' };

  const suspended = history.find(({ status }) => status === 'suspended');
  if (suspended) return { action: 'held', id: suspended.id, note: 'It is suspended.' };
  // An operator may have put narrower terms in the place of those revoked.
  const lastWithTheseTerms = history.find(({ changes }) => changes.length === 0);
  const revoked = [live[0] ?? history[0], lastWithTheseTerms].find(
    (one) => one?.status === 'revoked',
  );
  if (revoked) {
    const note = `It was revoked. To undo that, add \`reinstates: ${revoked.id}\`.`;
    return { action: 'held', id: revoked.id, note };
  }

  const replaced = live.length > 0 ? live : active.slice(0, 1);
  const [latest] = replaced;
  if (!latest) return { action: 'create' };
  const changes = changesOf(latest, expires);
  return {
    action: 'update',
    id: latest.id,
    changes: changes.length > 0 ? changes : ['renewal'],
    replaces: replaced.map(({ id }) => id),
  };
}
