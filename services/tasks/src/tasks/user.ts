import type { Access } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';

type Named = Pick<Access, 'user' | 'userIssuer'>;

/** Stands for an end user. Two issuers may give one subject to different people. */
export function userDigestOf({ user, userIssuer }: Named = {}): string | undefined {
  return user === undefined ? undefined : sha256(`${userIssuer} ${user}`);
}

/** A request that names no user is the calling agent's own, and reaches all of its line's tasks. */
export function isAnotherUsers({ userDigest }: { userDigest?: string }, asker: Named): boolean {
  return userDigest !== undefined && (userDigestOf(asker) ?? userDigest) !== userDigest;
}
