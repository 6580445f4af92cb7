import { Bus, Handles } from '@handfast/bus';
import {
  GetKeyChanges,
  MakeLedgerKey,
  type ReplyOf,
  type RequestOf,
  RotateLedgerKey,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import {
  formatKey,
  isConsistent,
  KEY_CHANGE_TYPE,
  keyChangeTextOf,
  openKeyChange,
  readCheckpoint,
  signatureLineOf,
  signedNoteOf,
} from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import { proveGrowth } from '../records/tiles.ts';
import { LedgerKeys } from './ledger-keys.ts';
import { Sealer } from './sealer.ts';

@Controller()
export class KeyRotationController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
    private readonly sealer: Sealer,
    private readonly keys: LedgerKeys,
  ) {}

  @Handles(GetKeyChanges)
  async changes(): Promise<ReplyOf<typeof GetKeyChanges>> {
    return { changes: await this.keys.changes() };
  }

  /**
   * The declaration is committed with its record, and the sealer reads it with the tree's size. So
   * the old key never signs for that record. A key that is made but never declared signs nothing.
   */
  @Handles(RotateLedgerKey)
  async rotate({
    actor,
  }: RequestOf<typeof RotateLedgerKey>): Promise<ReplyOf<typeof RotateLedgerKey>> {
    // A ledger that has lost records refuses here.
    const sealed = readCheckpoint(await this.sealer.seal());
    const { origin } = sealed;
    const { x } = await this.bus.call(MakeLedgerKey, { actor });
    const to = { name: origin, publicKey: Buffer.from(x, 'base64url') };

    const rotated = await this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      const state = await tx.selectFrom('sealing').selectAll().executeTakeFirstOrThrow();
      const { root, proof } = await proveGrowth(tx, sealed.size, size);
      if (state.origin !== origin || !isConsistent(sealed, { size, root }, proof))
        throw new HandfastError('version_conflict', 'The ledger changed meanwhile. Try again.');

      const from = await this.keys.after(state.key_changes, origin);
      const text = keyChangeTextOf({ from, to, size, root });
      const [old, next] = await Promise.all([this.keys.sign(from, text), this.keys.sign(to, text)]);
      const declaration = signedNoteOf(text, from, old) + signatureLineOf(to, next);
      // One that does not verify would stop the ledger for good.
      openKeyChange(declaration);

      const data = { key: formatKey(to), previous: formatKey(from), declaration };
      await appendAction(tx, size, { type: KEY_CHANGE_TYPE, data, actor });
      const changes = [...state.key_changes, declaration];
      await tx.updateTable('sealing').set({ key_changes: changes }).execute();
      return { ...data, origin, index: size };
    });
    await this.sealer.sign();
    return rotated;
  }
}
