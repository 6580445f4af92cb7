import type { PolicyEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { ObservingTables } from './tables.ts';

type Of<Type> = Extract<PolicyEvent, { type: Type }>;

export const observedAgentsProjection: Projection<Of<`Observing${string}`>, ObservingTables> = {
  tables: ['observed_agents'],
  types: ['ObservingStarted', 'ObservingEnded'],
  async apply(tx, events) {
    for (const { type, data } of events) {
      await tx.deleteFrom('observed_agents').where('agent', '=', data.agent).execute();
      if (type !== 'ObservingStarted') continue;
      const { agent, until, from: sources, perMinute: per_minute } = data;
      await tx
        .insertInto('observed_agents')
        .values({ agent, until, sources, per_minute })
        .execute();
    }
  },
};

export const observedCallsProjection: Projection<Of<'CallDecided'>, ObservingTables> = {
  tables: ['observed_calls'],
  types: ['CallDecided'],
  concerns: ({ data }) => data.observed !== undefined && data.termsDigest === null,
  async apply(tx, events) {
    const rows = events.map(({ position, time, data: { callee, caller } }) => ({
      position,
      time: new Date(time),
      callee,
      caller,
    }));
    await tx.insertInto('observed_calls').values(rows).execute();
  },
};
