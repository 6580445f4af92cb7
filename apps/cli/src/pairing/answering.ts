import { Did, readInvitation, signedTextOf, termsOf } from '@handfast/arp';
import { invalidRequest } from '@handfast/errors';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { describeTerms, shownOf } from '../connections/describe.ts';
import { readKeyFile } from '../keys/key-file.ts';
import { printResult } from '../output/print.ts';
import { UsageError } from '../usage.ts';
import * as alone from './alone.ts';
import { askConsent } from './consent.ts';
import { describeAccepted, describeParty, describeRequested } from './describe.ts';
import { type GrantFlags, grantOf } from './grant-options.ts';
import { type SigningFlags, signOffer } from './offering.ts';

/** An invitation is given as itself, by its id in the inbox, or by the status URL of a request. */
async function invitationIn(given: string): Promise<string> {
  const text = given.trim();
  if (/\/pair\/requests\/\w+$/.test(text)) return alone.fetchAnswer(text);
  if (!/^(inv|req)_\w+$/.test(text)) return given;
  const { kind, invitation } = await call('showInboxItem', { id: text });
  if (kind === 'invitation' && invitation) return invitation;
  throw new UsageError(`${text} is a request. Answer it with \`pair invite\` or \`pair dismiss\`.`);
}

function reviewOf(invitation: string): Promise<alone.Findings> {
  const proposal = readInvitation(invitation);
  return alone.isFor(proposal) ? alone.review(proposal) : call('reviewInvitation', { invitation });
}

/** The terms come from the invitation itself, so that what is shown is what a key here would sign. */
function describeReview(
  invitation: string,
  { consent, parties, isNewOwner }: alone.Findings,
): string[] {
  return [
    ...describeTerms(shownOf(termsOf(readInvitation(invitation))), consent),
    '',
    ...(isNewOwner ? ['Its owner has a NEW KEY, for which the old one has not vouched.'] : []),
    'Compare these fingerprints with what its owner tells you by another route:',
    ...describeParty(parties.subject),
  ];
}

export async function review(given: string, _flags: object, command: Command): Promise<void> {
  const invitation = await invitationIn(given);
  await printResult(command, await reviewOf(invitation), (found) =>
    describeReview(invitation, found),
  );
}

export async function accept(
  given: string,
  {
    key: keyFile,
    yes,
    grantBack,
    ...grantFlags
  }: GrantFlags & SigningFlags & { grantBack?: boolean },
  command: Command,
): Promise<void> {
  if (!grantBack && Object.keys(grantFlags).length > 0)
    throw new UsageError(
      "An invitation's terms cannot be changed. To grant something in return, add --grant-back.",
    );
  const invitation = await invitationIn(given);
  const proposal = readInvitation(invitation);
  const key = keyFile === undefined ? undefined : await readKeyFile(keyFile);
  const back = grantBack && {
    ...(await grantOf(grantFlags)),
    agent: proposal.audience,
    peer: proposal.subject,
  };
  if (back && alone.isFor(proposal))
    throw new UsageError('Without a gateway there is no agent to grant calls to.');
  // A grant back that cannot be made should stop the command before anything is signed.
  if (back) await call('draftConnection', back);
  if (!yes) await askConsent(command, describeReview(invitation, await reviewOf(invitation)));

  if (alone.isFor(proposal))
    return printResult(command, await alone.accept(proposal, key), describeAccepted);
  const signature = await key?.sign(signedTextOf(termsOf(proposal)));
  const accepted = await call('acceptInvitation', { invitation, signature });
  const returned = back
    ? await signOffer({ ...back, send: true }, { key: keyFile, yes }, command)
    : undefined;
  await printResult(command, { ...accepted, grantBack: returned }, describeAccepted);
}

export async function decline(
  given: string,
  flags: { key?: string },
  command: Command,
): Promise<void> {
  const invitation = await invitationIn(given);
  const proposal = readInvitation(invitation);
  const declined = alone.isFor(proposal)
    ? await alone.decline(
        proposal,
        flags.key === undefined ? undefined : await readKeyFile(flags.key),
      )
    : await call('declineInvitation', { invitation });
  await printResult(command, declined, ({ connectionId }) => [
    `The invitation ${connectionId} is declined, for good.`,
  ]);
}

export async function request(
  flags: { peer: string; agent?: string; key?: string; scope?: string[]; note?: string },
  command: Command,
): Promise<void> {
  const { agent, key, scope: scopes = [], note = '' } = flags;
  const peer = Did.safeParse(
    URL.parse(flags.peer)?.searchParams.get('peer') ?? flags.peer.trim(),
  ).data;
  if (!peer) throw invalidRequest("Give the peer's DID, or the pair URL from its card.");
  if (agent !== undefined)
    return printResult(
      command,
      await call('requestPairing', { agent, peer, scopes, note }),
      describeRequested,
    );
  if (key === undefined)
    throw new UsageError('Say who is asking, with --agent or, if you have no gateway, --key.');
  const { did: from } = await readKeyFile(key);
  await printResult(
    command,
    await alone.post(peer, { type: 'request', from, scopes, note }),
    describeRequested,
  );
}
