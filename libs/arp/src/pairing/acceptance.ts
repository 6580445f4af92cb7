import { HandfastError } from '@handfast/errors';
import { readInvitation } from './invitation.ts';
import { type Amendment, tokenOf } from './proposal.ts';
import { type ConnectionToken, decodeBearer } from './token.ts';

export interface Acceptance {
  token: ConnectionToken;
  amendment?: Amendment;
}

/** Reads what an acceptor hands back: the bearer, or ARP's countersigned proposal. */
export function readAcceptance(text: string): Acceptance {
  const unwrapped = text.replace(/\s+/g, '').replace(/^["'<]|["'>]$/g, '');
  const token =
    decodeBearer(text.trim()) ?? decodeBearer(unwrapped.replace(/^(authorization:)?bearer/i, ''));
  if (token) return { token };
  try {
    const proposal = readInvitation(text);
    return { token: tokenOf(proposal), amendment: proposal.audience_amendment };
  } catch (cause) {
    const message = 'This is neither a bearer nor a countersigned invitation, or part is missing.';
    throw new HandfastError('invitation_invalid', message, { cause });
  }
}
