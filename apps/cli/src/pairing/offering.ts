import { text as readAll } from 'node:stream/consumers';
import { signedTextOf } from '@handfast/arp';
import type { Command } from 'commander';
import { type Arguments, call, type Output } from '../admin/client.ts';
import { printWarnings } from '../agents/warnings.ts';
import {
  describeChanged,
  describeTerms,
  describeUnconfirmed,
  shownOf,
} from '../connections/describe.ts';
import { readKeyFile } from '../keys/key-file.ts';
import { printResult } from '../output/print.ts';
import { UsageError } from '../usage.ts';
import { askConsent } from './consent.ts';
import { describeProposed } from './describe.ts';
import { type GrantFlags, grantOf } from './grant-options.ts';

export interface SigningFlags {
  key?: string;
  yes?: boolean;
}

type Flags = GrantFlags & SigningFlags;

/**
 * The gateway writes the terms. An owner who holds the key sees them before that key signs, and so
 * does one who answers a request, whose scopes a stranger chose.
 */
export async function signOffer(
  { send, request, overlapSeconds, ...offer }: Arguments<'proposeConnection'>,
  { key: keyFile, yes }: SigningFlags,
  command: Command,
): Promise<Output<'proposeConnection'>> {
  if (keyFile === undefined && request === undefined) {
    const proposed = await call('proposeConnection', { ...offer, send, overlapSeconds });
    await printWarnings(command, proposed.warnings);
    return proposed;
  }
  const key = keyFile === undefined ? undefined : await readKeyFile(keyFile);
  const { terms, digest: reviewed, warnings } = await call('draftConnection', offer);
  await printWarnings(command, warnings);
  if (!yes) await askConsent(command, describeTerms(shownOf(terms)));
  const signed = key && {
    connectionId: terms.connection_id,
    signature: await key.sign(signedTextOf(terms)),
  };
  return call('proposeConnection', {
    ...offer,
    expiresAt: terms.expires,
    send,
    request,
    overlapSeconds,
    reviewed,
    signed,
  });
}

export async function propose(
  flags: Flags & { agent: string; peer: string; send?: boolean },
  command: Command,
): Promise<void> {
  const { agent, peer, send } = flags;
  const offer = { ...(await grantOf(flags)), agent, peer, send };
  await printResult(command, await signOffer(offer, flags, command), describeProposed);
}

export async function renew(
  given: string,
  flags: Flags & { overlap?: number },
  command: Command,
): Promise<void> {
  const grant = await grantOf(flags);
  let old = await call('showConnection', { connectionId: given });
  while (old.replacedBy) old = await call('showConnection', { connectionId: old.replacedBy });
  const { connectionId: replaces, subject, audience, partner } = old;
  if (partner === subject)
    throw new UsageError(
      `Only the owner of ${subject} can renew its grant. Ask with \`handfast pair request\`.`,
    );
  if (old.unconfirmedOwner && !flags.yes) await askConsent(command, describeUnconfirmed(old));
  const offer = {
    ...grant,
    agent: subject,
    peer: audience,
    replaces,
    overlapSeconds: flags.overlap,
    send: true,
  };
  await printResult(command, await signOffer(offer, flags, command), describeProposed);
}

export async function invite(id: string, flags: Flags, command: Command): Promise<void> {
  const grant = await grantOf(flags);
  const { agent, from: peer, scopes } = await call('showInboxItem', { id });
  if (!grant.scopes && grant.policy === undefined)
    grant.scopes = scopes.map((scope) => ({ id: scope }));
  const offer = { ...grant, agent, peer, request: id, send: true };
  await printResult(command, await signOffer(offer, flags, command), describeProposed);
}

export async function complete(given: string, _flags: object, command: Command): Promise<void> {
  const acceptance = given === '-' ? await readAll(process.stdin) : given;
  await printResult(command, await call('completeConnection', { acceptance }), describeChanged);
}
