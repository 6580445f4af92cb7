import { randomBytes } from 'node:crypto';
import type { WrappedKeys } from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { SETTINGS } from '@handfast/service';
import { readStateFile, writeStateFile } from '@handfast/service/state-file';
import { Inject, Injectable } from '@nestjs/common';
import { Kms, type MasterKey } from '../kms/kms.ts';
import { KEY_BYTES } from './cipher.ts';
import { DataKeys } from './data-keys.ts';
import { LocalKey } from './local-key.ts';
import type { MasterKeySettings } from './settings.ts';

export interface Unwrapped {
  keys: DataKeys;
  /** The id of the master key that opened them. */
  masterKey: string;
}

interface KeyFile {
  masterKey?: string;
  previousMasterKey?: string;
}

/** The master key that this replica was given, and those that it is to take the place of. */
@Injectable()
export class MasterKeys {
  current: MasterKey;
  previous: MasterKey[];

  constructor(
    @Inject(SETTINGS) private readonly settings: MasterKeySettings,
    kms: Kms,
  ) {
    const { HANDFAST_MASTER_KEY: local, HANDFAST_PREVIOUS_VAULT_KEY: left } = settings;
    this.current = local ? new LocalKey(local) : kms.masterKey(`${settings.HANDFAST_VAULT_KEY}`);
    this.previous = [
      ...settings.HANDFAST_PREVIOUS_MASTER_KEY.map((key) => new LocalKey(key)),
      ...(left ? [kms.masterKey(left)] : []),
    ].filter(({ id }) => id !== this.current.id);
  }

  /** Whether `replace` can work. */
  get isReplaceable(): boolean {
    return this.current instanceof LocalKey && this.settings.HANDFAST_UP_STATE_FILE !== undefined;
  }

  /** It unwraps them again, since keys that could be wrapped but not unwrapped would be lost. */
  async wrap(keys: DataKeys): Promise<WrappedKeys> {
    const { current } = this;
    const wrapped = await current.wrap(keys.toBytes());
    await current.unwrap(wrapped);
    return { masterKey: current.id, dataKey: keys.current.id, wrapped };
  }

  async unwrap(stored: WrappedKeys | string): Promise<Unwrapped> {
    for (const key of [this.current, ...this.previous]) {
      if (typeof stored === 'string') {
        const keys = key instanceof LocalKey && key.derivedKeys(stored);
        if (keys) return { keys, masterKey: key.id };
      } else if (key.id === stored.masterKey) {
        return { keys: DataKeys.fromBytes(await key.unwrap(stored.wrapped)), masterKey: key.id };
      }
    }
    const given = this.current instanceof LocalKey ? 'HANDFAST_MASTER_KEY' : 'HANDFAST_VAULT_KEY';
    const [, inVault] =
      /^vault:(.*)/.exec(typeof stored === 'string' ? '' : stored.masterKey) ?? [];
    const remedy = inVault
      ? `That is ${inVault} in Vault. To move from it, name it in HANDFAST_PREVIOUS_VAULT_KEY.`
      : 'To move from that key, give it as HANDFAST_PREVIOUS_MASTER_KEY.';
    throw new HandfastError(
      'cannot_start',
      `${given} is not the key under which this data is encrypted. ${remedy}`,
    );
  }

  /** Under `handfast up`, makes a new master key. It is on disk before it wraps anything. */
  async replace(): Promise<void> {
    if (!this.isReplaceable) {
      throw invalidRequest(
        this.current instanceof LocalKey
          ? 'Only `handfast up` can replace a master key, and only that of its data folder. Start identity with the new key in HANDFAST_MASTER_KEY and the old one in HANDFAST_PREVIOUS_MASTER_KEY, then run `handfast key rewrap`.'
          : 'The master key is in Vault. Rotate it there, then run `handfast key rewrap`.',
      );
    }
    const key = randomBytes(KEY_BYTES);
    await this.rewriteFile(({ masterKey, previousMasterKey }) => ({
      masterKey: key.toString('hex'),
      previousMasterKey: [masterKey, previousMasterKey].filter(Boolean).join(),
    }));
    [this.current, this.previous] = [new LocalKey(key), [this.current, ...this.previous]];
  }

  /** Under `handfast up`, takes the keys that nothing needs any more out of the data folder. */
  async discardPrevious(): Promise<void> {
    const isLocal = this.current instanceof LocalKey;
    const before = await this.rewriteFile(({ masterKey }) => ({
      masterKey: isLocal ? masterKey : undefined,
      previousMasterKey: undefined,
    }));
    const gone = `${before?.masterKey ?? ''},${before?.previousMasterKey ?? ''}`
      .split(',')
      .filter(Boolean)
      .map((key) => new LocalKey(Buffer.from(key, 'hex')).id);
    this.previous = this.previous.filter(({ id }) => !gone.includes(id));
  }

  /** Gives what it held before. */
  private async rewriteFile(change: (file: KeyFile) => KeyFile): Promise<KeyFile | undefined> {
    const path = this.settings.HANDFAST_UP_STATE_FILE;
    if (path === undefined) return undefined;
    const file = (await readStateFile<KeyFile>(path)) ?? {};
    await writeStateFile(path, { ...file, ...change(file) });
    return file;
  }
}
