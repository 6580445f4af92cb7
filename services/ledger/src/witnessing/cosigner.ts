import { Bus } from '@handfast/bus';
import { GetGatewayKey, signAs } from '@handfast/contracts';
import {
  type Conflict,
  cosign,
  EMPTY_TREE,
  type Growth,
  opensWith,
  parseKey,
  readCheckpoint,
  toBase64,
  type TreeHead,
  type VerifierKey,
} from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, type Updateable } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import type { LogRow } from './tables.ts';

export const heldBy = ({ checkpoint }: LogRow): TreeHead =>
  checkpoint === null ? EMPTY_TREE : readCheckpoint(checkpoint);

/** This gateway's key as a witness, and its memory of what it has cosigned. */
@Injectable()
export class Cosigner {
  private readonly name: string;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
  ) {
    this.name = `${new URL(settings.HANDFAST_PUBLIC_URL).host}/witness`;
  }

  async key(): Promise<VerifierKey> {
    const { x } = await this.bus.call(GetGatewayKey, { purpose: 'witness' });
    return { name: this.name, publicKey: Buffer.from(x, 'base64url'), cosigns: true };
  }

  /**
   * Cosigns a note that is known to extend what `log` held, and gives the signature line. The line
   * leaves only if the row still held that, so no race can roll the witness back or fork it.
   */
  async advance(
    log: LogRow,
    note: string,
    changes: Updateable<Tables['watched_logs']>,
  ): Promise<string | undefined> {
    const now = new Date();
    const key = await this.key();
    const x = key.publicKey.toString('base64url');
    const line = await cosign(note, key, now, async (text) => {
      const { signature } = await this.bus.call(signAs('witness'), { x, text });
      return Buffer.from(signature, 'base64url');
    });
    const { numUpdatedRows } = await this.db
      .updateTable('watched_logs')
      .set({
        ...changes,
        checkpoint: note + line,
        size: readCheckpoint(note).size,
        cosigned_at: now,
      })
      .where('origin', '=', log.origin)
      .where('key', '=', log.key)
      .where('size', '=', log.size)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n ? line : undefined;
  }

  /** Keeps the evidence, unless the log stands accused of as much already. Says whether it did. */
  async accuse(log: LogRow, shown: string, fork?: Required<Growth>): Promise<boolean> {
    const { checkpoint: cosigned, key, key_changes: changes } = log;
    if (cosigned === null) return false;
    const isOneKey = [cosigned, shown].every((note) => opensWith(note, parseKey(key)));
    const evidence: Conflict = {
      status: fork ? 'forked' : 'behind',
      cosigned,
      shown,
      root: fork ? toBase64(fork.root) : null,
      proof: fork?.proof.map(toBase64) ?? [],
      keyChanges: isOneKey ? [] : changes,
    };
    const { numUpdatedRows } = await this.db
      .updateTable('watched_logs')
      .set({ alarm: evidence.status, evidence: JSON.stringify(evidence), owes_alarm: true })
      .where('origin', '=', log.origin)
      .where('alarm', 'is distinct from', 'forked')
      .where('alarm', 'is distinct from', evidence.status)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }
}
