import { Handles } from '@handfast/bus';
import { type ReplyOf, type RequestOf, Summarise } from '@handfast/contracts';
import { invalidRequest, overLimit } from '@handfast/errors';
import { Follower } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { latestArchive } from '../records/archived.ts';
import { Sealer } from '../sealing/sealer.ts';
import { countAll, countAmong, countHeld, countUnapproved } from './counts.ts';
import { failuresIn } from './failures.ts';
import { Groups } from './groups.ts';
import { activityOf } from '../records/measures.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const DEFAULT_STEPS = 24;
const MAX_STEPS = 1_500;

@Controller()
export class ActivityController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly follower: Follower,
    private readonly sealer: Sealer,
    private readonly groups: Groups,
  ) {}

  @Handles(Summarise)
  async summarise(query: RequestOf<typeof Summarise>): Promise<ReplyOf<typeof Summarise>> {
    const end = Math.ceil((query.until ? Date.parse(query.until) : Date.now()) / MINUTE_MS);
    const start = Math.floor(
      (query.from ? Date.parse(query.from) : end * MINUTE_MS - DAY_MS) / MINUTE_MS,
    );
    if (start >= end) throw invalidRequest('The range ends before it starts.');
    const { stepMinutes = Math.ceil((end - start) / DEFAULT_STEPS) } = query;
    const length = Math.ceil((end - start) / stepMinutes);
    if (length > MAX_STEPS) {
      const message = `A summary has at most ${MAX_STEPS} steps. Ask for longer ones.`;
      throw overLimit(message, { limit: MAX_STEPS, count: length });
    }

    // A summary is most wanted when a service is down, so it answers with what it has.
    await this.follower.catchUp().catch(() => {});
    const timeOf = (minute: number): string => new Date(minute * MINUTE_MS).toISOString();
    const [from, until] = [timeOf(start), timeOf(end)];
    const range = { from, until, stepMinutes };
    const counted = await Promise.all([
      query.among ? countAmong(this.db, range, query.among) : countAll(this.db, range),
      countHeld(this.db, range, query.among),
      countUnapproved(this.db, range, query.among),
    ]);
    const rows = counted.flatMap((counts) => counts.rows);
    const total = activityOf(rows);
    const broken = query.by && (await this.groups.of(query.by, { from, until }, query.among));
    // The running counts outlast an archive, but these two are counted from the records.
    const archive = (query.by ?? query.among) ? await latestArchive(this.db) : undefined;
    const isCut = archive !== undefined && from < archive.until.toISOString();
    const steps = Array.from({ length }, (): typeof rows => []);
    for (const row of rows) steps[row.step]?.push(row);
    return {
      ...range,
      partial: isCut || counted.some(({ partial }) => partial) || !!broken?.partial,
      groups: broken?.groups,
      total,
      failures: total.outcomes.TASK_STATE_FAILED
        ? await failuresIn(this.db, { from, until }, query.among)
        : [],
      steps: steps.map((counts, step) => ({
        time: timeOf(start + step * stepMinutes),
        ...activityOf(counts),
      })),
      sealing: await this.sealer.status(),
    };
  }
}
