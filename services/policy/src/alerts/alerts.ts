import type { PolicyEvent } from '@handfast/contracts';
import { type Decider, EventLog, type Projection } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';

export const ALERTS_MIGRATION = 'create table expiry_alerts (id text collate "C" primary key)';

const onceDecider: Decider<true, PolicyEvent, PolicyEvent> = {
  decide: (isRaised, event) => (isRaised ? [] : [event]),
  evolve: () => true,
};

/** The connections and keys whose expiry has been told of, so that a sweep can pass them over. */
export const expiryAlertsProjection: Projection<
  Extract<PolicyEvent, { type: 'ConnectionExpiring' | 'ApiKeyExpiring' }>,
  { expiry_alerts: { id: string } }
> = {
  tables: ['expiry_alerts'],
  types: ['ConnectionExpiring', 'ApiKeyExpiring'],
  async apply(tx, events) {
    const rows = events.map(({ data }) => ({ id: 'id' in data ? data.id : data.connectionId }));
    await tx.insertInto('expiry_alerts').values(rows).execute();
  },
};

/** Turns a condition that someone should know of into one event, however many replicas find it. */
@Injectable()
export class Alerts {
  constructor(private readonly log: EventLog<PolicyEvent>) {}

  async raise(event: PolicyEvent, ...occasion: (string | number)[]): Promise<void> {
    await this.log.execute(['alert', event.type, ...occasion].join(':'), onceDecider, event);
  }
}
