import { HandfastError } from '@handfast/errors';
import { decodeJson, encodeJson } from '@handfast/json';
import { Proposal } from './proposal.ts';

/** The proposal goes in the fragment, which browsers keep out of requests and so out of logs. */
export function invitationOf(proposal: Proposal, origin: string): string {
  return `${origin}/pair/accept#${encodeJson(proposal)}`;
}

/** Reads either form of ARP's invitation URL, or the bare payload, even if mail has wrapped it. */
export function readInvitation(invitation: string): Proposal {
  const text = invitation.replace(/\s+/g, '').replace(/^["'<]|["'>]$/g, '');
  const url = URL.parse(text);
  const json = decodeJson(url ? (url.searchParams.get('invitation') ?? url.hash.slice(1)) : text);
  if (json === undefined) {
    throw new HandfastError(
      'invitation_invalid',
      'This is not an invitation, or part of it is missing.',
    );
  }
  const { data, error } = Proposal.safeParse(json);
  if (data) return data;
  const member = error.issues[0]?.path.join('.') || 'content';
  throw new HandfastError('invitation_invalid', `The invitation's ${member} is missing or wrong.`);
}
