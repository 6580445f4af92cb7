import type { Database, FollowedEvent, Following } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import type { Tables } from '../migrations.ts';
import { appendRecords, lockTree } from './append.ts';
import { entryOf } from './entry.ts';

/**
 * Turns the other services' events into chained records. They are committed with the positions that
 * they came from, so among any number of replicas each event becomes exactly one record.
 */
@Injectable()
export class Sequencer implements Following<Tables> {
  readonly logs = {
    identity: undefined,
    registry: undefined,
    policy: undefined,
    tasks: ['TaskFinished', 'TaskErased', 'TasksRead', 'ReadsErased'],
  };
  /** A record attests what was written, and its bytes must not depend on who sequenced it. */
  readonly asWritten = true;
  /** Told when a connection has been accepted, which may mean a new partner. */
  onPairing = (): void => {};

  async apply(tx: Database<Tables>, events: FollowedEvent[]): Promise<void> {
    await appendRecords(tx, await lockTree(tx), events.map(entryOf));
    if (events.some(({ type }) => type === 'ConnectionAccepted')) this.onPairing();
  }
}
