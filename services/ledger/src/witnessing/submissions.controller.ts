import { Handles } from '@handfast/bus';
import {
  AddCheckpoint,
  GetCosigned,
  GetWitnessKey,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import {
  type Checkpoint,
  forkIn,
  formatKey,
  originHashOf,
  parseKey,
  parseSubmission,
  signedOnlyBy,
  statusOf,
  type Submission,
} from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { Cosigner, heldBy } from './cosigner.ts';
import type { LogRow } from './tables.ts';
import { Watcher } from './watcher.ts';

type Answer = ReplyOf<typeof AddCheckpoint>;

/** Anyone can replay a checkpoint. For this long, that costs no signature and no write. */
const REUSE_MS = 1_000;

const REFUSALS = {
  400: "The old size is larger than the checkpoint's.",
  403: 'The checkpoint has no signature by the key that this witness trusts for its origin.',
  404: 'This witness does not know the origin.',
  422: 'The consistency proof does not verify.',
};

const refusal = (status: keyof typeof REFUSALS): Answer => ({
  status,
  body: `${REFUSALS[status]}\n`,
});

/** What anyone may ask of this gateway as a witness. */
@Controller()
export class SubmissionsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly cosigner: Cosigner,
    private readonly watcher: Watcher,
  ) {}

  @Handles(GetWitnessKey)
  async key(): Promise<ReplyOf<typeof GetWitnessKey>> {
    const key = await this.cosigner.key();
    return { key: formatKey(key), name: key.name };
  }

  @Handles(AddCheckpoint)
  async add({ body }: RequestOf<typeof AddCheckpoint>): Promise<Answer> {
    try {
      return await this.answer(parseSubmission(body));
    } catch (error) {
      if (!hasCode(error, 'evidence_invalid')) throw error;
      return { status: 400, body: `${error.message}\n` };
    }
  }

  @Handles(GetCosigned)
  async cosigned({
    originHash,
  }: RequestOf<typeof GetCosigned>): Promise<ReplyOf<typeof GetCosigned>> {
    const log = await this.find(originHash);
    if (log?.checkpoint) return { checkpoint: log.checkpoint, changes: log.key_changes };
    throw new HandfastError('not_found', 'This witness has cosigned nothing for that origin.');
  }

  private async answer(submission: Submission & Checkpoint): Promise<Answer> {
    const log = await this.find(originHashOf(submission.origin));
    if (!log || log.is_removed) return refusal(404);
    const note = signedOnlyBy(submission.note, parseKey(log.key));
    if (note === undefined) {
      await this.watcher.prompt(log.origin);
      return refusal(403);
    }
    const held = heldBy(log);
    const status = statusOf(submission, held);
    if (status === 200) {
      const line = await this.cosignatureFor(log, note, submission.size);
      // Without one, another request got in between.
      return line ? { status, body: line } : this.answer(submission);
    }

    // Two signed roots for one size are proof whoever brings them. All else is for the host to answer.
    const fork = forkIn(held, submission, { proof: submission.proof });
    const isOutOfStep = submission.old < held.size && submission.size >= held.size;
    if (fork) await this.watcher.report(log, note, fork);
    else if (!isOutOfStep) await this.watcher.prompt(log.origin);
    return status === 409 ? { status, body: `${held.size}\n` } : refusal(status);
  }

  private async cosignatureFor(
    log: LogRow,
    note: string,
    size: number,
  ): Promise<string | undefined> {
    const isFresh = Date.now() - Number(log.cosigned_at) < REUSE_MS;
    if (isFresh && log.has_submitted && !log.unsubmitted_since && log.checkpoint?.startsWith(note))
      return log.checkpoint.slice(note.length);
    const isNews = log.checkpoint === null || size > log.size;
    return this.cosigner.advance(log, note, {
      has_submitted: true,
      unsubmitted_since: null,
      ...(isNews && { heard_at: new Date() }),
    });
  }

  private find(originHash: string): Promise<LogRow | undefined> {
    return this.db
      .selectFrom('watched_logs')
      .selectAll()
      .where('origin_hash', '=', originHash)
      .executeTakeFirst();
  }
}
