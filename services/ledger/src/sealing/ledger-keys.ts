import { Bus } from '@handfast/bus';
import { GetFirstLedgerKey, signAs } from '@handfast/contracts';
import { openKeyChange, type VerifierKey, withHistory } from '@handfast/evidence';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';

/** Identity holds the keys, but only the ledger's own declarations say which of them signs. */
@Injectable()
export class LedgerKeys {
  private known: { changes: string; key: VerifierKey } | undefined;

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
  ) {}

  /** Oldest first. */
  async changes(): Promise<string[]> {
    const state = await this.db
      .selectFrom('sealing')
      .select('key_changes')
      .executeTakeFirstOrThrow();
    return state.key_changes;
  }

  /** The key that these declarations leave in force, with those that they retire. */
  async after(changes: string[], origin: string): Promise<VerifierKey> {
    const joined = changes.join();
    if (this.known?.changes === joined) return { ...this.known.key, name: origin };
    const last = changes.at(-1);
    const publicKey = last
      ? openKeyChange(last).to.publicKey
      : Buffer.from((await this.bus.call(GetFirstLedgerKey, {})).x, 'base64url');
    const key = withHistory({ name: origin, publicKey }, changes);
    this.known = { changes: joined, key };
    return key;
  }

  async sign({ publicKey }: VerifierKey, text: string): Promise<Buffer> {
    const x = publicKey.toString('base64url');
    return Buffer.from(
      (await this.bus.call(signAs('checkpoint'), { x, text })).signature,
      'base64url',
    );
  }
}
