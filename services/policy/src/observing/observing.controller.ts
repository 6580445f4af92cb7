import { Handles } from '@handfast/bus';
import {
  ListObserved,
  ObserveAgent,
  type Observed,
  type Page,
  type PolicyEvent,
  type ReplyOf,
  type RequestOf,
  StopObserving,
} from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { type Decider, EventLog } from '@handfast/event-log';
import { parseAllowList } from '@handfast/outbound';
import { awaitLapseOfAllows, decodeCursor, isAmong, pageFrom } from '@handfast/service';
import { gauge } from '@handfast/telemetry';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import { inForce } from './observed-cases.ts';
import type { ObservingTables } from './tables.ts';

type Command = { type: 'start'; observed: Observed } | { type: 'stop'; agent: string; now: string };

const streamOf = (agent: string): string => `observing:${agent}`;

const observingDecider: Decider<{ until: string }, Command, PolicyEvent> = {
  decide(state, command) {
    if (command.type === 'start') return [{ type: 'ObservingStarted', data: command.observed }];
    const { agent, now } = command;
    return state && state.until > now ? [{ type: 'ObservingEnded', data: { agent } }] : [];
  },
  evolve: (_, event) => ({ until: event.type === 'ObservingStarted' ? event.data.until : '' }),
};

@Controller()
export class ObservingController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<ObservingTables>,
  ) {
    gauge('observed_agents', 'Agents that take calls with no connection.', async (result) =>
      result.observe((await inForce(db).execute()).length),
    );
  }

  @Handles(ObserveAgent)
  async start({ seconds, actor, ...rest }: RequestOf<typeof ObserveAgent>): Promise<Observed> {
    const wrong = rest.from.find((range) => !parseAllowList(range)?.length);
    if (wrong !== undefined)
      throw invalidRequest(`${wrong} is not an address, a CIDR range, loopback or private.`);
    const observed = { ...rest, until: new Date(Date.now() + seconds * 1000).toISOString() };
    const command = { type: 'start', observed } as const;
    await this.log.execute(streamOf(rest.agent), observingDecider, command, { actor });
    return observed;
  }

  @Handles(StopObserving)
  async stop({
    agent,
    actor,
  }: RequestOf<typeof StopObserving>): Promise<ReplyOf<typeof StopObserving>> {
    if (await this.log.load(streamOf(agent), observingDecider)) {
      const command = { type: 'stop', agent, now: new Date().toISOString() } as const;
      await this.log.execute(streamOf(agent), observingDecider, command, { actor });
      await awaitLapseOfAllows();
    }
    return { agent, until: null };
  }

  @Handles(ListObserved)
  async list({
    cursor,
    limit,
    among,
    agent: only,
  }: RequestOf<typeof ListObserved>): Promise<Page<Observed>> {
    const rows = await inForce(this.db)
      .where('agent', '>', decodeCursor(cursor, z.string()) ?? '')
      .where(isAmong('agent', among))
      .where(isAmong('agent', only ? [only] : undefined))
      .orderBy('agent')
      .limit(limit + 1)
      .execute();
    return pageFrom(
      rows,
      limit,
      ({ agent }) => agent,
      (row) => row,
    );
  }
}
