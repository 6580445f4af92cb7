import { batched } from '@handfast/batch';
import type { Sealing } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { FOLLOWED, Follower, type Marks } from '@handfast/event-log';
import {
  type Checkpoint,
  checkpointTextOf,
  isConsistent,
  readCheckpoint,
  signedNoteOf,
} from '@handfast/evidence';
import { Background } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, type Selectable } from 'kysely';
import type { Tables } from '../migrations.ts';
import { LedgerKeys } from './ledger-keys.ts';
import { Origins } from './origins.ts';
import { Recall } from './recall.ts';
import { loadTree, proveGrowth } from '../records/tiles.ts';

/** With the follower's own pace, a record is sealed well within two seconds. */
const SIGN_EVERY_MS = 500;

/** The ledger is not what was signed for, or the operator's checkpoint cannot show that it is. */
const isLoss = (error: unknown): boolean => hasCode(error, 'ledger_forked', 'evidence_invalid');

async function lossIn(check: Promise<unknown>): Promise<HandfastError | undefined> {
  try {
    await check;
    return undefined;
  } catch (error) {
    if (!isLoss(error)) throw error;
    return error as HandfastError;
  }
}

const HALTED =
  'The gateway is halted, since a restore may have undone revocations: it serves no call, and honours only the admin token.';

type State = Selectable<Tables['sealing']> & {
  origin: string;
  treeSize: number;
  followed: Marks;
};

/** Signs checkpoints. It signs only what has been committed, so replicas cannot disagree. */
@Injectable()
export class Sealer {
  /** Why the last attempt signed nothing, where trying again will not help. */
  private refusal: HandfastError | undefined;
  private readonly wake: () => void;

  /** Gives a checkpoint that covers every record which was in the tree when it was called. */
  readonly sign: (nothing: void) => Promise<string> = batched(async (calls) => {
    const note = await this.signLatest();
    return calls.map(() => note);
  });

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly keys: LedgerKeys,
    private readonly follower: Follower,
    private readonly origins: Origins,
    private readonly recall: Recall,
    background: Background,
  ) {
    this.wake = background.repeat('seal', { everyMs: SIGN_EVERY_MS }, async () => {
      await this.sign();
      return 'idle';
    });
  }

  /** The same for all that the logs held. */
  async seal(): Promise<string> {
    await this.follower.catchUp();
    return this.sign();
  }

  /** The checkpoint of the tree as it was at `size`. Ed25519 gives the same one each time. */
  async signAt(size: number): Promise<string> {
    const { origin } = readCheckpoint(await this.sign());
    const root = (await loadTree(this.db, size)).root();
    return this.noteOf({ origin, size, root }, await this.keys.changes());
  }

  /** Ingress and policy ask on the same beat, a millisecond or so apart, and share an answer. */
  readonly status: (nothing: void) => Promise<Sealing> = batched(
    async (calls) => {
      const status = await this.readStatus();
      // The ledger's own records are announced by no log, and neither is a restore.
      if (status.unsealed !== 0) this.wake();
      return calls.map(() => status);
    },
    { gatherMs: 5 },
  );

  private async readStatus(): Promise<Sealing> {
    // Calls are served on this answer, so it must be right before the first attempt to sign.
    const foreign = await lossIn(this.origins.adoptKnownCheckpoint());
    await this.recall.settle();
    const state = await this.read();
    const { known_checkpoint: known } = state;
    const lost = known === null ? undefined : await lossIn(this.assertExtends(known, state));
    const refusal = foreign ?? lost ?? this.refusal;
    const { origin, checkpoint, size, positions, treeSize, sealed_at: sealedAt } = state;
    return {
      origin,
      checkpoint,
      size,
      positions,
      sealedAt: sealedAt?.toISOString() ?? null,
      unsealed: treeSize - size,
      refusal: refusal?.message ?? null,
      halted: refusal && isLoss(refusal) ? `${HALTED} ${refusal.message}` : null,
    };
  }

  private async signLatest(): Promise<string> {
    try {
      await this.origins.adoptKnownCheckpoint();
      await this.recall.settle();
      const note = await this.extend(await this.read());
      this.refusal = undefined;
      return note;
    } catch (error) {
      if (error instanceof HandfastError && error.code !== 'unavailable') this.refusal = error;
      throw error;
    }
  }

  private async extend(state: State): Promise<string> {
    const { origin, treeSize: size, known_checkpoint: known, checkpoint: last } = state;
    if (known !== null) {
      await this.assertExtends(known, state);
      // From here on the ledger's own latest checkpoint, which extends this one, is the guard.
      if (state.size >= readCheckpoint(known).size) {
        await this.db
          .updateTable('sealing')
          .set({ known_checkpoint: null })
          .where('known_checkpoint', '=', known)
          .execute();
      }
    }
    if (last !== null && size === state.size) return last;

    const root = last
      ? await this.rootAfter(readCheckpoint(last), state)
      : (await loadTree(this.db, size)).root();
    const checkpoint = await this.noteOf({ origin, size, root }, state.key_changes);
    const followed = Object.entries(state.followed).map(([log, mark]) => [log, mark.position]);
    const positions = JSON.stringify(Object.fromEntries(followed));
    await this.db
      .updateTable('sealing')
      .set({ origin, checkpoint, size, positions, sealed_at: new Date() })
      .where('size', '<=', size)
      .where((where) => where(where.fn.coalesce('origin', where.val(origin)), '=', origin))
      .execute();
    return checkpoint;
  }

  /** A checkpoint so old that its tiles have gone says nothing of what a restore has lost. */
  private async assertExtends(known: string, state: State): Promise<void> {
    await this.rootAfter(readCheckpoint(known), state).catch((error: unknown) => {
      if (!hasCode(error, 'record_archived')) throw error;
    });
  }

  /** The tree's root, if the tree extends `earlier`. A log must never sign two histories. */
  private async rootAfter(earlier: Checkpoint, { origin, treeSize: size }: State): Promise<Buffer> {
    if (earlier.origin === origin && earlier.size <= size) {
      const { root, proof } = await proveGrowth(this.db, earlier.size, size);
      if (isConsistent(earlier, { size, root }, proof)) return root;
    }
    throw new HandfastError(
      'ledger_forked',
      `The ledger does not hold the ${earlier.size} records that it once signed for as ${earlier.origin}, so it signs nothing. Restore a later backup, or else repeat the lost revocations (\`handfast audit reapply\`) and then run \`handfast audit new-origin\`.`,
    );
  }

  /** `keyChanges` must have been read with the size or after it, lest a retired key sign too much. */
  private async noteOf(checkpoint: Checkpoint, keyChanges: string[]): Promise<string> {
    const text = checkpointTextOf(checkpoint);
    const key = await this.keys.after(keyChanges, checkpoint.origin);
    return signedNoteOf(text, key, await this.keys.sign(key, text));
  }

  private async read(): Promise<State> {
    const state = await this.db
      .selectFrom(['sealing', 'tree'])
      .selectAll('sealing')
      .select(['tree.size as treeSize', FOLLOWED.as('followed')])
      .executeTakeFirstOrThrow();
    return { ...state, origin: state.origin ?? this.origins.first };
  }
}
