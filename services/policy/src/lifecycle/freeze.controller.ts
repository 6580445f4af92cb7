import { Handles } from '@handfast/bus';
import {
  FreezePartner,
  ListFrozenPartners,
  type PolicyEvent,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { awaitLapseOfAllows } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { MemberTables } from '../authority/members.ts';
import { Connections } from '../connections/connections.ts';
import { freezeDecider, freezeStreamOf, frozenAmong, isWith } from '../connections/freezes.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { Courier } from '../partners/courier.ts';

@Controller()
export class FreezeController {
  constructor(
    private readonly connections: Connections,
    private readonly courier: Courier,
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<ConnectionTables & MemberTables>,
  ) {}

  @Handles(ListFrozenPartners)
  list(): Promise<string[]> {
    return frozenAmong(this.db);
  }

  @Handles(FreezePartner)
  async freeze({
    partner: did,
    frozen,
    actor,
  }: RequestOf<typeof FreezePartner>): Promise<ReplyOf<typeof FreezePartner>> {
    const theirs = this.db.selectFrom('connections').select(['id', 'holds']).where(isWith(did));
    const stream = freezeStreamOf(did);
    const isKnown = (await this.log.load(stream, freezeDecider)) !== null;
    // A hosted agent needs no connection yet: an agreement or observing could let it call.
    const hosted = this.db.selectFrom('members').select('did').where('did', '=', did);
    if (
      !isKnown &&
      !(await theirs.limit(1).executeTakeFirst()) &&
      !(await hosted.executeTakeFirst())
    )
      throw new HandfastError('connection_not_found', `There has been no connection with ${did}.`);
    if (frozen || isKnown)
      await this.log.execute(stream, freezeDecider, { did, frozen }, { actor });

    // A renewal may be committed meanwhile, and carry a suspension over.
    const [seen, changed] = [new Set<string>(), [] as string[]];
    for (let more = true; more;) {
      const live = await theirs
        .where('status', 'in', ['active', 'suspended'])
        .orderBy('position')
        .execute();
      const due = live.filter(
        ({ id, holds }) => !seen.has(id) && holds.includes('owner') !== frozen,
      );
      for (const { id } of due) {
        seen.add(id);
        if (await this.change(id, frozen, actor)) changed.push(id);
      }
      more = due.length > 0;
    }
    this.courier.wake();
    if (frozen) await awaitLapseOfAllows();
    return { changed };
  }

  private async change(connectionId: string, frozen: boolean, actor: string): Promise<boolean> {
    try {
      const step = { type: frozen ? 'freeze' : 'thaw', connectionId } as const;
      const { status, holds } = await this.connections.execute(actor, step);
      return status !== 'revoked' && holds.includes('owner') === frozen;
    } catch (error) {
      // Its other party, or its partner's owner, is frozen too.
      if (hasCode(error, 'frozen')) return false;
      throw error;
    }
  }
}
