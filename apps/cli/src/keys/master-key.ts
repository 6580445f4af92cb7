import type { MasterKeyStatus } from '@handfast/contracts';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { countOf } from '../audit/options.ts';
import { printResult } from '../output/print.ts';
import { examples } from '../usage.ts';

const isInVault = (key: string): boolean => key.startsWith('vault:');
const settingOf = (key: string): string =>
  isInVault(key) ? 'HANDFAST_PREVIOUS_VAULT_KEY' : 'HANDFAST_PREVIOUS_MASTER_KEY';

/** What is left for the operator to do, if anything. */
export function adviceOn({ rewrap, previous }: MasterKeyStatus): string | undefined {
  if (rewrap === 'needed')
    return 'The data is still under the previous master key. Keep that, and run `handfast key rewrap`.';
  if (rewrap === 'unfinished')
    return 'A rewrap is under way, or was cut off. Run `handfast key rewrap` to finish it.';
  if (previous.length === 0) return undefined;
  const settings = [...new Set(previous.map(settingOf))].join(' and ');
  const advice = `The old master key can go: remove ${settings}. Only backups from before the rewrap need it.`;
  return previous.some(isInVault)
    ? `${advice} Signing keys that were made in Vault need Vault until they are rotated.`
    : advice;
}

export function addRewrapCommand(keys: Command): void {
  keys
    .command('rewrap')
    .description('move every stored secret to the present master key, while the services run')
    .option('--new-key', 'under `handfast up`: first make a new master key in the data folder')
    .addHelpText('after', examples('key rewrap', 'key rewrap --new-key'))
    .action(async ({ newKey }: { newKey?: boolean }, command: Command) =>
      printResult(command, await call('rewrap', { newKey }), (done) => [
        `Sealed ${countOf(done.secrets, 'secret')} again. The master key is ${done.masterKey}.`,
        adviceOn(done) ?? 'Backups from before now need the master key that they were made under.',
      ]),
    );
}
