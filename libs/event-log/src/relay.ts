import {
  type CloudEvent,
  cloudEventOf,
  type LoggedEvent,
  type LogName,
  tapStreamOf,
  tapSubjectOf,
  tapSubjectsOf,
} from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import {
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
  jetstreamManager,
  type StreamConfig,
  type StreamInfo,
} from '@nats-io/jetstream';
import { headers, type MsgHdrs, type NatsConnection } from '@nats-io/transport-node';
import type { EventLog } from './event-log.ts';

/** NATS counts a message's headers towards its size. */
const HEADER_BYTES = 256;

const isRefusal = (error: unknown, code: number): boolean =>
  error instanceof JetStreamApiError && error.code === code;

/**
 * A stream names the data that it copies in its description. A relay may not change that of a
 * stream which an earlier release made, so each event names it too.
 */
const OWNER_DESCRIPTION = 'A copy of the Handfast data made at ';
const OWNER_HEADER = 'Handfast-Data';

function describedOwner({ config: { description } }: StreamInfo): string | undefined {
  return description?.startsWith(OWNER_DESCRIPTION)
    ? description.slice(OWNER_DESCRIPTION.length)
    : undefined;
}

/** The id of the data that a log's stream is a copy of, if it says. Throws if there is no stream. */
export async function ownerOfStream(
  connection: NatsConnection,
  log: LogName,
): Promise<string | undefined> {
  const manager = await jetstreamManager(connection, { checkAPI: false, timeout: 2_000 });
  const info = await manager.streams.info(tapStreamOf(log));
  const described = describedOwner(info);
  if (described || info.state.messages === 0) return described;
  const last = await manager.streams.getMessage(info.config.name, { seq: info.state.last_seq });
  return last?.header.get(OWNER_HEADER) || undefined;
}

/**
 * Copies a log into JetStream, for operators to tap. An event's sequence number there is its
 * position in the log, and JetStream accepts it only in that place. So the relay keeps no cursor,
 * replicas cannot duplicate or reorder events, and a wiped NATS is simply filled again.
 */
export class Relay {
  private readonly stream: string;
  /** Until it restarts, NATS 2.9.10 checks expected sequences by a count that leaves out a purge's skip. */
  private lag = 0;

  constructor(
    private readonly connection: NatsConnection,
    private readonly name: LogName,
    private readonly log: Pick<EventLog, 'page' | 'start'>,
    private readonly dataId: string,
    /** For a stream that has to be made. One that exists is left as its operator has set it. */
    private readonly config: Partial<StreamConfig> = {},
  ) {
    this.stream = tapStreamOf(name);
  }

  /** Relays one page, and says whether there is more. */
  async step(): Promise<boolean> {
    const manager = await jetstreamManager(this.connection, { checkAPI: false });
    const info = await this.findOrMake(manager);
    const after = info.state.last_seq;
    const afterId = await this.idAt(manager, after);
    const page = await this.log.page({ after, afterId }).catch((error: unknown) => {
      if (hasCode(error, 'record_archived')) return 'archived' as const;
      if (!hasCode(error, 'log_diverged')) throw error;
    });
    if (!page || (describedOwner(info) ?? this.dataId) !== this.dataId) {
      // The database was restored to an earlier point, or the account has been taken over.
      await manager.streams.delete(this.stream);
      return true;
    }
    if (page === 'archived') {
      // A purge past its end has the stream number its next message from there.
      await manager.streams.purge(this.stream, { seq: (await this.log.start()).position + 1 });
      return true;
    }
    const [first, ...rest] = page.events;
    if (!first) return false;

    // Only the first is acknowledged, which shows whether JetStream takes events at all. After a
    // lost event it refuses the rest, and the next step starts from what it has.
    try {
      await manager.jetstream().publish(...this.messageOf(first));
    } catch (error) {
      if (!isRefusal(error, JetStreamApiCodes.StreamWrongLastSequence)) throw error;
      // Unless the stream has stood still, another replica is relaying this page.
      if ((await manager.streams.info(this.stream)).state.last_seq !== after) return false;
      const lag = after - Number(/\d+$/.exec((error as Error).message)?.[0]);
      if (!(lag >= 0) || lag === this.lag) return false;
      this.lag = lag;
      return true;
    }
    for (const event of rest) this.connection.publish(...this.messageOf(event));
    return page.cutAt !== null;
  }

  private findOrMake(manager: JetStreamManager): Promise<StreamInfo> {
    return manager.streams.info(this.stream).catch((error: unknown) => {
      if (!isRefusal(error, JetStreamApiCodes.StreamNotFound)) throw error;
      const subjects = [tapSubjectsOf(this.name)];
      const description = OWNER_DESCRIPTION + this.dataId;
      return manager.streams.add({ ...this.config, name: this.stream, subjects, description });
    });
  }

  /** Undefined if the stream has been purged, and so holds nothing that could be wrong. */
  private async idAt(manager: JetStreamManager, seq: number): Promise<string | undefined> {
    const message = seq > 0 ? await manager.streams.getMessage(this.stream, { seq }) : null;
    if (!message) return undefined;
    try {
      return `${message.json<CloudEvent>().id}`;
    } catch {
      return 'not an event';
    }
  }

  private messageOf(event: LoggedEvent): [string, Buffer, { headers: MsgHdrs }] {
    const given = headers();
    given.set('Nats-Expected-Last-Sequence', `${event.position - 1 - this.lag}`);
    given.set('Content-Type', 'application/cloudevents+json');
    given.set(OWNER_HEADER, this.dataId);
    const cloudEvent = cloudEventOf(this.name, event);
    let body = Buffer.from(JSON.stringify(cloudEvent));
    // An event that NATS cannot carry still takes its place, or none after it could.
    if (body.length + HEADER_BYTES > (this.connection.info?.max_payload ?? Infinity)) {
      body = Buffer.from(JSON.stringify({ ...cloudEvent, data: undefined, dataomitted: true }));
    }
    return [tapSubjectOf(this.name, event), body, { headers: given }];
  }
}
