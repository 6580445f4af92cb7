import type { Environment } from '@handfast/service';
import { fileIn, type LocalGateway } from './data-folder.ts';

/**
 * Identity's settings for the master key. The folder's own is used unless the environment has one.
 * With a key in Vault, the folder's is the previous one, until a rewrap takes it out of the folder.
 */
export function masterKeySettings(
  directory: string,
  { masterKey, previousMasterKey }: LocalGateway,
  setting: (name: string) => string | undefined,
): Environment {
  if (setting('HANDFAST_MASTER_KEY')) return { HANDFAST_UP_STATE_FILE: undefined };
  const isInVault = setting('HANDFAST_VAULT_KEY') !== undefined;
  const previous = [
    setting('HANDFAST_PREVIOUS_MASTER_KEY'),
    previousMasterKey,
    isInVault && masterKey,
  ];
  return {
    HANDFAST_MASTER_KEY: isInVault ? undefined : masterKey,
    HANDFAST_PREVIOUS_MASTER_KEY: previous.filter(Boolean).join(),
    HANDFAST_UP_STATE_FILE: fileIn(directory),
  };
}
