import { readFile } from 'node:fs/promises';
import { Bus } from '@handfast/bus';
import { GetGatewayKey } from '@handfast/contracts';
import { HandfastError, messageOf } from '@handfast/errors';
import {
  noteFromFile,
  openCheckpoint,
  readCheckpoint,
  toBase64,
  type VerifierKey,
} from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import type { Settings } from '../settings.ts';

const SETTING = 'HANDFAST_KNOWN_CHECKPOINT';

/**
 * The name under which the ledger signs. One origin has one history, so a ledger that has lost
 * records which it once signed for can go on only under another.
 */
@Injectable()
export class Origins implements OnModuleInit {
  readonly first: string;
  private publicKey: Buffer | undefined;
  private supplied: string | undefined;
  private readonly loaded: Promise<void>;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
  ) {
    this.first = `${new URL(settings.HANDFAST_PUBLIC_URL).host}/ledger`;
    this.loaded = this.load(settings.HANDFAST_KNOWN_CHECKPOINT);
    this.loaded.catch(() => {});
  }

  onModuleInit(): Promise<void> {
    return this.loaded;
  }

  async keyOf(origin: string): Promise<VerifierKey> {
    this.publicKey ??= Buffer.from(
      (await this.bus.call(GetGatewayKey, { purpose: 'checkpoint' })).x,
      'base64url',
    );
    return { name: origin, publicKey: this.publicKey };
  }

  /** Stores the operator's checkpoint if it is ours, so that it binds every replica from now on. */
  async adoptKnownCheckpoint(): Promise<void> {
    await this.loaded;
    const note = this.supplied;
    if (note === undefined) return;
    const { origin } = readCheckpoint(note);
    openCheckpoint(note, await this.keyOf(origin), `The checkpoint in ${SETTING}`);
    await this.db
      .updateTable('sealing')
      .set({ known_checkpoint: note })
      .where(sql<boolean>`${origin} <> all(retired_origins)`)
      .execute();
    this.supplied = undefined;
  }

  /** The name holds the time, since a restored ledger cannot know which others have been used. */
  async declare(actor: string): Promise<void> {
    const origin = `${this.first}/${new Date().toISOString().replace(/\D/g, '')}`;
    await this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      const state = await tx.selectFrom('sealing').selectAll().executeTakeFirstOrThrow();
      const previous = state.origin ?? this.first;
      const abandoned = [state.known_checkpoint, state.checkpoint]
        .flatMap((note) => (note === null ? [] : [readCheckpoint(note)]))
        .map((checkpoint) => ({ ...checkpoint, root: toBase64(checkpoint.root) }));
      const retired = [...state.retired_origins, previous, ...abandoned.map((old) => old.origin)];
      await tx
        .updateTable('sealing')
        .set({
          origin,
          retired_origins: [...new Set(retired)],
          known_checkpoint: null,
          checkpoint: null,
          size: 0,
        })
        .execute();
      const data = { origin, previous, abandoned };
      await appendAction(tx, size, { type: 'OriginDeclared', data, actor });
    });
  }

  private async load(path: string | undefined): Promise<void> {
    if (path === undefined) return;
    try {
      this.supplied = noteFromFile(await readFile(path, 'utf8'));
      readCheckpoint(this.supplied, 'It');
    } catch (error) {
      const message = `Cannot use the file that ${SETTING} names. ${messageOf(error)}`;
      throw new HandfastError('invalid_setting', message);
    }
  }
}
