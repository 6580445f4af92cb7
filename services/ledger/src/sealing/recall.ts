import { setTimeout as delay } from 'node:timers/promises';
import {
  followKey,
  isConsistent,
  originHashOf,
  readCheckpoint,
  signedOnlyBy,
} from '@handfast/evidence';
import { LOGGER, type Logger, RemoteClient, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { proveGrowth } from '../records/tiles.ts';
import { problemIn, Remote } from '../remote/remote.ts';
import type { Settings } from '../settings.ts';
import { Origins } from './origins.ts';

/** Within the time for which other services wait to hear whether the gateway is halted. */
const WAIT_AT_START_MS = 2_500;

interface Witness {
  name: string;
  url: string;
}

/** A checkpoint that a witness says is ours, and that this ledger does not extend. */
interface Claim {
  witness: string;
  note: string;
  keyChanges: string[];
}

/**
 * A restored database cannot know what was signed after its backup, but its witnesses do. Their word
 * counts for nothing: only our own signature makes what they hold a known checkpoint.
 */
@Injectable()
export class Recall implements OnApplicationShutdown {
  private starting: Promise<unknown> | undefined;
  private readonly claims = new Set<Claim>();
  private readonly stopping = new AbortController();

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly db: Kysely<Tables>,
    private readonly client: RemoteClient,
    private readonly origins: Origins,
  ) {}

  /** Comes before anything is signed or served. Only the first time does it wait for witnesses. */
  async settle(): Promise<void> {
    await (this.starting ??= this.askAll().catch((error: unknown) => {
      this.starting = undefined;
      throw error;
    }));
    for (const claim of this.claims) {
      await this.adopt(claim);
      this.claims.delete(claim);
    }
  }

  /** What it learns takes effect with the next `settle`. */
  async ask({ name, url }: Witness): Promise<void> {
    const origin = await this.origin();
    const remote = new Remote(this.client, `${url}/${originHashOf(origin)}`, this.stopping.signal);
    const note = await remote.checkpoint();
    if (readCheckpoint(note).origin !== origin || (await this.extends(note))) return;
    this.claims.add({ witness: name, note, keyChanges: await remote.keyChanges().catch(() => []) });
  }

  onApplicationShutdown(): void {
    this.stopping.abort();
  }

  private async askAll(): Promise<void> {
    if (this.settings.HANDFAST_WITNESS_INTERVAL === 0) return;
    // One that is silent now is asked again by the next submission, which is therefore made due.
    const witnesses = await this.db
      .updateTable('witnesses')
      .set({ due_at: sql`now()`, attempts: 0 })
      .where('is_removed', '=', false)
      .returning(['name', 'url'])
      .execute();
    const answers = Promise.allSettled(witnesses.map((witness) => this.ask(witness)));
    await Promise.race([answers, delay(WAIT_AT_START_MS, null, { ref: false })]);
  }

  /** The backup may be from before a rotation, so a key for which ours has vouched is ours too. */
  private async adopt({ witness, note, keyChanges }: Claim): Promise<void> {
    const { origin } = readCheckpoint(note);
    const present = await this.origins.keyOf(origin);
    let signed = signedOnlyBy(note, present);
    try {
      signed ??= signedOnlyBy(note, followKey(present, keyChanges).key);
    } catch (error) {
      problemIn(error);
    }
    if (signed === undefined) return;
    await this.origins.bind(signed);
    this.logger.error(
      { witness },
      'A witness holds a checkpoint of ours that the ledger does not extend.',
    );
  }

  private async extends(note: string): Promise<boolean> {
    const held = readCheckpoint(note);
    const { size } = await this.db.selectFrom('tree').select('size').executeTakeFirstOrThrow();
    if (held.size > size) return false;
    const { root, proof } = await proveGrowth(this.db, held.size, size);
    return isConsistent(held, { size, root }, proof);
  }

  private async origin(): Promise<string> {
    const { origin } = await this.db
      .selectFrom('sealing')
      .select('origin')
      .executeTakeFirstOrThrow();
    return origin ?? this.origins.first;
  }
}
