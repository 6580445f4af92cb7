import type { Terms } from '@handfast/arp';
import { checkAuthority } from './authority.ts';
import { type Decision, deny } from './decision.ts';
import type { DecisionInputs } from './inputs.ts';
import { isWaived } from './observing.ts';
import { checkProof } from './proof.ts';
import { checkUser } from './user.ts';

const TOKEN_FAULTS = {
  missing: 'token_missing',
  malformed: 'token_malformed',
  foreign: 'token_foreign',
  unknown: 'connection_unknown',
  unpaired: 'not_connected',
  forged: 'token_forged',
} as const;

/** The denial of a caller that has no genuine token. */
export function checkToken({ token, proof }: DecisionInputs): Decision | undefined {
  if (token.check === 'genuine') return undefined;
  return checkProof(proof) ?? deny(TOKEN_FAULTS[token.check]);
}

/** Whether the caller may use the connection at all. Gives the denial, or nothing. */
export function checkAccess(
  inputs: DecisionInputs,
  terms: Terms | undefined,
): Decision | undefined {
  const { token, proof, callee, time } = inputs;
  if (token.check !== 'genuine') {
    if (!isWaived(inputs)) return checkToken(inputs);
    return checkUser(inputs.user) ?? checkAuthority(inputs, inputs.observing?.caller);
  }
  if (!terms || token.status === 'proposed') return deny('connection_unknown');
  if (token.status === 'revoked') return deny('connection_revoked');
  if (!(Date.parse(time) < Date.parse(terms.expires))) return deny('token_expired');
  if (token.status === 'suspended') return deny('connection_suspended');
  const unproven = checkProof(proof) ?? checkUser(inputs.user);
  if (unproven) return unproven;
  // Both parties hold the same bearer, but only the subject's owner granted anything.
  if (terms.subject !== callee.did) return deny('direction_not_granted');
  return checkAuthority(inputs, token.caller);
}
