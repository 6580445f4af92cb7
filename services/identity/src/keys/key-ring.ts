import type { StoredKey } from '@handfast/contracts';
import { invalidRequest, overLimit } from '@handfast/errors';

export interface AgentKey extends StoredKey {
  kid: string;
  signsFrom: string;
  retiresAt: string | null;
}

/** An agent's keys, newest first. The newest never has a time to retire. */
export type KeyRing = [AgentKey, ...AgentKey[]];

/** Verifiers read eight signatures, and need two of each key's. */
const MAX_LIVE_KEYS = 4;
/** How long others may cache a key set. A new key is published for this long before it signs. */
const KEY_SET_MAX_AGE_MS = 300_000;

export function isLive({ retiresAt }: AgentKey, now: Date): boolean {
  return retiresAt === null || now.getTime() < Date.parse(retiresAt);
}

/** The one that signs comes first, since the reference ARP tries only a document's first key. */
export function liveKeysOf(ring: KeyRing, now: Date): KeyRing {
  const live = ring.filter((key) => isLive(key, now));
  const current =
    live.find(({ signsFrom }) => Date.parse(signsFrom) <= now.getTime()) ?? live.at(-1) ?? ring[0];
  return [current, ...live.filter((key) => key !== current)];
}

export interface Schedule {
  signsFrom: string;
  /** For the keys that came before. */
  retiresAt: string;
}

export function scheduleOf(now: Date, overlapMs: number): Schedule {
  const after = (ms: number): string => new Date(now.getTime() + ms).toISOString();
  return {
    signsFrom: after(Math.min(overlapMs / 2, KEY_SET_MAX_AGE_MS)),
    retiresAt: after(overlapMs),
  };
}

/** A rotation can shorten an earlier key's life, and never lengthens it. */
export function rotated(
  ring: KeyRing,
  key: StoredKey & { kid: string },
  schedule: Schedule,
): KeyRing {
  const { signsFrom, retiresAt } = schedule;
  const earlier = ring.map((old) =>
    old.retiresAt !== null && old.retiresAt < retiresAt ? old : { ...old, retiresAt },
  );
  return [{ ...key, signsFrom, retiresAt: null }, ...earlier];
}

export function assertSound(ring: KeyRing, now: Date): void {
  const [newest, ...earlier] = ring;
  if (earlier.some(({ publicKey }) => publicKey === newest.publicKey))
    throw invalidRequest('This agent has had that key before. Make a new one.');
  const count = liveKeysOf(ring, now).length;
  if (count > MAX_LIVE_KEYS) {
    throw overLimit(
      `At most ${MAX_LIVE_KEYS} keys can overlap. Wait until one retires, or rotate with no overlap.`,
      { limit: MAX_LIVE_KEYS, count },
    );
  }
}
