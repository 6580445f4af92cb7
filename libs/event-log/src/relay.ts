import type { LoggedEvent, LogName } from '@handfast/contracts';
import {
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
  jetstreamManager,
} from '@nats-io/jetstream';
import { headers, type NatsConnection } from '@nats-io/transport-node';
import type { EventLog } from './event-log.ts';

const MAX_STREAM_BYTES = 256 * 1024 * 1024;
/** NATS counts a message's headers towards its size. */
const HEADER_BYTES = 256;

/**
 * Copies a log into JetStream, for operators to tap. An event's sequence number there is its
 * position in the log, and JetStream accepts it only in that place. So the relay keeps no cursor,
 * replicas cannot duplicate or reorder events, and a wiped NATS is simply filled again.
 */
export class Relay {
  private readonly stream: string;

  constructor(
    private readonly connection: NatsConnection,
    private readonly name: LogName,
    private readonly log: Pick<EventLog, 'page'>,
  ) {
    this.stream = `HANDFAST_${name.toUpperCase()}`;
  }

  /** Relays one page, and says whether there is more. */
  async step(): Promise<boolean> {
    const manager = await jetstreamManager(this.connection, { checkAPI: false });
    const after = await this.lastSequence(manager);
    const { events, through, cutAt } = await this.log.page({ after });
    if (through < after) {
      // The database was restored to an earlier point, and the stream holds a history that is gone.
      await manager.streams.delete(this.stream);
      return true;
    }
    // Nothing is acknowledged: after a lost event JetStream refuses the rest, and the next step
    // starts from what it has.
    for (const event of events) this.publish(event);
    return cutAt !== null && (await this.lastSequence(manager)) > after;
  }

  private async lastSequence(manager: JetStreamManager): Promise<number> {
    const { state } = await manager.streams.info(this.stream).catch((error: unknown) => {
      const missing =
        error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound;
      if (!missing) throw error;
      return manager.streams.add({
        name: this.stream,
        subjects: [`handfast.events.${this.name}.*`],
        max_bytes: MAX_STREAM_BYTES,
      });
    });
    return state.last_seq;
  }

  private publish(event: LoggedEvent): void {
    const expectation = headers();
    expectation.set('Nats-Expected-Last-Sequence', `${event.position - 1}`);
    const cloudEvent = cloudEventOf(this.name, event);
    let body = Buffer.from(JSON.stringify(cloudEvent));
    // An event that NATS cannot carry still takes its place, or none after it could.
    if (body.length + HEADER_BYTES > (this.connection.info?.max_payload ?? Infinity)) {
      body = Buffer.from(JSON.stringify({ ...cloudEvent, data: undefined, dataomitted: true }));
    }
    this.connection.publish(`handfast.events.${this.name}.${event.type}`, body, {
      headers: expectation,
    });
  }
}

/** CloudEvents 1.0, structured JSON. Extension attributes must be named in lower case. */
function cloudEventOf(log: LogName, event: LoggedEvent): object {
  return {
    specversion: '1.0',
    id: event.id,
    source: `/handfast/${log}`,
    type: `handfast.${log}.${event.type}.v${event.schemaVersion}`,
    subject: event.stream,
    time: event.time,
    actor: event.actor ?? undefined,
    contentdigest: event.contentDigest ?? undefined,
    data: event.data,
  };
}
