import { ownerChangeTextOf } from '@handfast/arp';
import type { Mentions, Resigned } from '@handfast/contracts';
import type { Command } from 'commander';
import { call, type Output } from '../admin/client.ts';
import { print, printResult, wantsJson } from '../output/print.ts';
import { describeKey } from './describe.ts';
import { readKeyFile } from './key-file.ts';
import { signIdentity } from './signing.ts';

export interface OwnerKeyFlags {
  compromised?: boolean;
  dryRun?: boolean;
  key?: string;
  oldKey?: string;
  toGateway?: boolean;
}

function describeMentions(did: string, { guardrails, grants, connections }: Mentions): string[] {
  const lines = [
    ...guardrails.map((name) => `  guardrail ${name}`),
    ...grants.map((id) => `  grant ${id}`),
    ...connections.map((id) => `  connection ${id}`),
  ];
  if (lines.length === 0) return [`No guardrail, grant or connection's Cedar names ${did}.`];
  return [`These name ${did}, and will not apply to the new key until you change them:`, ...lines];
}

const OUTCOMES: Record<Resigned['outcome'], string> = {
  renewed: 'signed again',
  offered: 'offered to a partner',
  requested: 'for a partner to sign again',
  withdrawn: 'withdrawn before it was accepted',
  left: 'NOT signed again',
};

function describeRotation(rotated: Output<'rotateOwnerKey'>): string[] {
  const { owner, resumed, compromised, terms } = rotated;
  const counts = Object.entries(OUTCOMES).flatMap(([outcome, words]) => {
    const { length } = terms.filter((one) => one.outcome === outcome);
    return length > 0 ? `  ${length} ${words}` : [];
  });
  const advice = [
    '',
    "Give this fingerprint to each partner's owner, by another route than the gateway.",
    'The old bearers are stopped. `handfast connection token` gives the new ones.',
  ];
  return [
    resumed
      ? `The rotation of ${owner}'s key, which was cut off, is finished.`
      : `${owner} has a new key.`,
    ...describeKey(rotated),
    ...(counts.length > 0 ? ['', 'Its connections:', ...counts] : []),
    ...terms.flatMap(({ connectionId, problem }) =>
      problem ? `  ${connectionId}: ${problem}` : [],
    ),
    ...(compromised ? advice : []),
  ];
}

export async function rotateOwnerKey(
  owner: string,
  flags: OwnerKeyFlags,
  command: Command,
): Promise<void> {
  const [key, oldKey] = await Promise.all(
    [flags.key, flags.oldKey].map(async (file) =>
      file === undefined ? undefined : readKeyFile(file),
    ),
  );
  const before = await call('showOwnerKey', { owner });
  const mentions = describeMentions(before.unfinished?.previous ?? before.did, before);
  if (flags.dryRun) return printResult(command, before, () => mentions);
  if (!wantsJson(command)) await print([...mentions, '']);

  const to = flags.toGateway ? 'gateway' : key?.did;
  const signature =
    key && (await oldKey?.sign(ownerChangeTextOf({ from: before.did, to: key.did })));
  const rotated = await call('rotateOwnerKey', {
    owner,
    compromised: flags.compromised,
    to,
    signature,
  });
  if (key)
    for (const agent of rotated.agents)
      await signIdentity(await call('showAgentKeys', { agent }), key);
  await printResult(command, rotated, describeRotation);
}
