import { readFile } from 'node:fs/promises';
import { HandfastError, messageOf } from '@handfast/errors';
import {
  noteFromFile,
  openCheckpoint,
  readCheckpoint,
  signaturesIn,
  toBase64,
  type VerifierKey,
} from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import type { Settings } from '../settings.ts';
import { LedgerKeys } from './ledger-keys.ts';

const SETTING = 'HANDFAST_KNOWN_CHECKPOINT';

/**
 * The name under which the ledger signs. One origin has one history, so a ledger that has lost
 * records which it once signed for can go on only under another.
 */
@Injectable()
export class Origins implements OnModuleInit {
  readonly first: string;
  private supplied: string | undefined;
  private readonly loaded: Promise<void>;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly keys: LedgerKeys,
  ) {
    this.first = `${new URL(settings.HANDFAST_PUBLIC_URL).host}/ledger`;
    this.loaded = this.load(settings.HANDFAST_KNOWN_CHECKPOINT);
    this.loaded.catch(() => {});
  }

  onModuleInit(): Promise<void> {
    return this.loaded;
  }

  async keyOf(origin: string): Promise<VerifierKey> {
    return this.keys.after(await this.keys.changes(), origin);
  }

  /** Stores the operator's checkpoint if it is ours, so that it binds every replica from now on. */
  async adoptKnownCheckpoint(): Promise<void> {
    await this.loaded;
    const note = this.supplied;
    if (note === undefined) return;
    const { origin } = readCheckpoint(note);
    const { retired_origins: retired } = await this.db
      .selectFrom('sealing')
      .select('retired_origins')
      .executeTakeFirstOrThrow();
    if (!retired.includes(origin)) this.assertOurs(note, await this.keyOf(origin));
    await this.bind(note);
    this.supplied = undefined;
  }

  /** Makes a checkpoint of ours one that the ledger must extend. It never takes the place of a later one. */
  async bind(note: string): Promise<void> {
    const { origin, size } = readCheckpoint(note);
    await this.db
      .updateTable('sealing')
      .set({ known_checkpoint: note })
      .where(sql<boolean>`${origin} <> all(retired_origins)`)
      .where(sql`coalesce(split_part(known_checkpoint, e'\\n', 2)::bigint, 0)`, '<=', size)
      .execute();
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

  /** A backup from before a rotation has lost the key of later checkpoints, with their records. */
  private assertOurs(note: string, key: VerifierKey): void {
    const what = `The checkpoint in ${SETTING}`;
    const signers = [key, ...(key.retired ?? []).map((old) => ({ ...old, name: key.name }))];
    if (
      key.name.startsWith(this.first) &&
      signers.every((one) => signaturesIn(note, one).length === 0)
    ) {
      throw new HandfastError(
        'ledger_forked',
        `${what} was not signed with this key, so the ledger signs nothing. Either it is another gateway's, or this database is from before the ledger's key was replaced. Then restore a later backup, or else repeat the lost revocations and run \`handfast audit new-origin\`.`,
      );
    }
    openCheckpoint(note, key, what);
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
