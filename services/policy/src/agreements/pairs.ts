import { HandfastError, hasCode } from '@handfast/errors';
import { Turns } from '@handfast/event-log';
import { awaitLapseOfAllows } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import { Connections } from '../connections/connections.ts';
import { offeredOf } from '../connections/digests.ts';
import { HostedPairs } from '../connections/hosted-pairs.ts';
import { lifetimeOf } from '../connections/schedule.ts';
import { stepsOf } from '../connections/succession.ts';
import type { Tables } from '../migrations.ts';
import { Drafts, isUnusable } from './drafts.ts';
import { type Ending, type Move, moveFor, type Pair, type PairState } from './pair.ts';

type Cause = Parameters<typeof moveFor>[1];

const MAX_ATTEMPTS = 5;
const PAIRS_AT_ONCE = 8;

/** The actor of what the gateway does because an agreement says so, and nobody has asked. */
export const AGREEMENT_ACTOR = 'agreement';

/** Of a row of `connections`: its owners made it themselves, and it works. */
export const IS_EXPLICIT = sql`(agreement is null and status = 'active' and expires_at > now())`;

export function unsettled(): HandfastError {
  return new HandfastError('unavailable', "The two agents' terms are changing. Try again.");
}

/** Signs, renews and ends the connections that agreements give. */
@Injectable()
export class Pairs {
  private readonly turns = new Turns();

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly connections: Connections,
    private readonly drafts: Drafts,
    private readonly hosted: HostedPairs,
  ) {}

  async stateOf({ caller, callee }: Pair): Promise<PairState> {
    const { rows } = await sql<PairState>`
      select (select body from agreement_between(${caller}, ${callee})) as agreement,
        max(id) filter (where ${IS_EXPLICIT}) as explicit,
        max(id) filter (where stops_pair) as stop,
        json_agg(json_build_object(
          'id', id, 'name', agreement, 'version', agreement_version, 'expires', terms ->> 'expires'
        )) filter (where agreement is not null and status = 'active') -> 0 as held,
        count(agreement)::int as signed
      from connections where audience = ${caller} and subject = ${callee}`.execute(this.db);
    return rows[0] as PairState;
  }

  /** Gives the pair the connection that it should have. Of calls that race, one signs. */
  settle(pair: Pair, actor: string, cause: Cause = 'call'): Promise<void> {
    return this.turns.take(`${pair.caller} ${pair.callee}`, async () => {
      for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt += 1) {
        const state = await this.stateOf(pair);
        try {
          return await this.make(moveFor(state, cause, new Date()), pair, state, actor);
        } catch (error) {
          // Another replica, or an operator, has changed the pair meanwhile.
          if (!hasCode(error, 'connection_exists', 'connection_state', 'not_permitted'))
            throw error;
        }
      }
      throw unsettled();
    });
  }

  /**
   * After a change, settles the connections that `condition` selects, and outwaits their allows.
   * The gate would settle each at its next call, so nothing depends on this being finished.
   */
  async settleWhere(condition: RawBuilder<unknown>, actor: string): Promise<void> {
    const { rows } = await sql<Pair & { isDue: boolean }>`
      select audience as caller, subject as callee,
        bool_or(case when status = 'active' then is_outdated(connections) end) as "isDue"
      from connections where agreement is not null and (${condition})
      group by audience, subject`.execute(this.db);
    const due = rows.filter(({ isDue }) => isDue).values();
    const work = async (): Promise<void> => {
      for (const pair of due) await this.settle(pair, actor, 'change');
    };
    await Promise.all(Array.from({ length: PAIRS_AT_ONCE }, work));
    if (rows.length > 0) await awaitLapseOfAllows();
  }

  /** A stop on one of a pair's connections ends the one that an agreement has given it. */
  settleBeside(connectionId: string, actor: string): Promise<void> {
    const pair = sql`select audience, subject from connections where id = ${connectionId}`;
    return this.settleWhere(sql`status = 'active' and (audience, subject) = (${pair})`, actor);
  }

  async end(connectionId: string, reason: Ending, actor: string): Promise<void> {
    await this.connections.execute(actor, { type: 'lapse', connectionId, reason });
  }

  private async make(move: Move, pair: Pair, { signed }: PairState, actor: string): Promise<void> {
    if (move.type === 'keep') return;
    if (move.type === 'end') return this.end(move.connectionId, move.reason, actor);
    const { agreement, replaces } = move;
    try {
      const draft = { ...(await this.drafts.forPair(agreement, pair)), replaces };
      const { name, version } = agreement;
      const old = replaces === undefined ? undefined : await this.connections.get(replaces);
      // A bearer that someone copied lasts as long as it says, under the new terms.
      const overlapSeconds = old?.isCopied ? lifetimeOf(old) : undefined;
      const offered = {
        ...offeredOf(draft, 'hosted', null),
        agreement: { name, version },
        overlapSeconds,
      };
      const accept = { ...(await this.hosted.acceptanceOf(offered)), ifEarlier: signed };
      const [first, ...others] = old ? stepsOf({ old, accept, now: new Date() }) : [accept];
      await this.connections.execute(actor, first, ...others);
    } catch (error) {
      if (!isUnusable(error)) throw error;
      if (replaces) await this.end(replaces, 'agreement_unusable', actor);
    }
  }
}
