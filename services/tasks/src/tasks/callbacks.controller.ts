import { batchedLookup } from '@handfast/batch';
import { Handles } from '@handfast/bus';
import { FindAgentOfCallback, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { validate as isUuid } from 'uuid';
import { Runtimes } from '../delivery/runtimes.ts';
import { isCallbackToken } from '../delivery/webhook/callback-token.ts';
import type { Tables } from '../migrations.ts';

/** Checks a webhook's token without loading its task, which may be large. */
@Controller()
export class CallbacksController {
  private readonly callees = batchedLookup(
    (ids) => this.db.selectFrom('tasks').select(['id', 'callee']).where('id', 'in', ids).execute(),
    ({ id }) => id,
  );

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly runtimes: Runtimes,
  ) {}

  @Handles(FindAgentOfCallback)
  async find({
    taskId,
    decisionId,
    token,
  }: RequestOf<typeof FindAgentOfCallback>): Promise<ReplyOf<typeof FindAgentOfCallback>> {
    const [task] = isUuid(taskId) ? await this.callees(taskId) : [];
    const hosted = task && (await this.runtimes.of(task.callee));
    const isGood =
      hosted?.runtime.kind === 'webhook' &&
      isCallbackToken(token, hosted.callbackKey, `${taskId}/${decisionId}`);
    return { agent: task && isGood ? task.callee : null };
  }
}
