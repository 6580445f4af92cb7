import { Handles } from '@handfast/bus';
import {
  type Client,
  type ClientLog,
  type ClientMatches,
  type ClientSearch,
  findClientsIn,
  readClientsIn,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Controller, type Type } from '@nestjs/common';
import { type RawBuilder, sql } from 'kysely';

/**
 * A client is the first member of its event's content, and holds no object. JSON escapes the quotes
 * in a string, so nothing that a caller writes can pass for one of its members, or for its end.
 */
const CLIENT = { prefix: '{"client":', end: ',"inputs":', length: 4_096 };

/** How many positions one search looks through. */
const STRETCH = 100_000;

function clientIn(beginning: string): Client {
  const [own = ''] = beginning.slice(CLIENT.prefix.length).split(CLIENT.end);
  // That of a read is the whole content, whose closing brace follows it.
  return JSON.parse(own.endsWith('}}') ? own.slice(0, -1) : own) as Client;
}

function conditionOn(
  client: RawBuilder<unknown>,
  member: string,
  value: string,
): RawBuilder<unknown> {
  return member === 'address' && value.includes('/')
    ? sql`substring(${client} from '"address":"([^"]+)"')::inet <<= ${value}::inet`
    : sql`strpos(${client}, ${`"${member}":${JSON.stringify(value)}`}) > 0`;
}

type Log = Pick<EventLog, 'beginnings'>;
type Placed = { position: number; client: Client };

/** Those that are erased, or were never kept, are left out. */
export async function readClients(log: Log, positions: number[]): Promise<Placed[]> {
  return (await log.beginnings(positions, CLIENT.length))
    .filter(({ text }) => text.startsWith(CLIENT.prefix))
    .map(({ position, text }) => ({ position, client: clientIn(text) }));
}

/** Those of these events whose client is this end user. With no user, all of them. */
export async function ofUser<Event extends { position: number }>(
  log: Log,
  events: Event[],
  user: string | undefined,
): Promise<Event[]> {
  if (user === undefined) return events;
  const clients = await readClients(
    log,
    events.map(({ position }) => position),
  );
  const own = new Set(
    clients.flatMap(({ position, client }) => (client.user === user ? position : [])),
  );
  return events.filter(({ position }) => own.has(position));
}

/**
 * Finds a log's events by their clients, in the erasable content itself. An index would cost every
 * call a write, and would be a second copy to erase.
 */
export function clientsControllerOf(name: ClientLog): Type {
  @Controller()
  class ClientsController {
    constructor(private readonly log: EventLog) {}

    @Handles(findClientsIn(name))
    async find({ like, from, until, limit, ...search }: ClientSearch): Promise<ClientMatches> {
      const before = search.before ?? (await this.log.seek(until)).position + 1;
      const floor = (await (from === undefined ? this.log.start() : this.log.seek(from))).position;
      const after = Math.max(floor, before - 1 - STRETCH);
      const conditions = (client: RawBuilder<unknown>): RawBuilder<unknown>[] =>
        Object.entries(like).flatMap(([member, value]) =>
          value === undefined ? [] : conditionOn(client, member, value),
        );
      const found = await this.log.beginningWith(CLIENT, conditions, { after, before, limit });
      if (found.length < limit && after === floor) return { found, reached: null };
      const position = found[limit - 1]?.position ?? after + 1;
      const time = await this.log.timeAt(position);
      return { found, reached: time === undefined ? null : { position, time } };
    }

    @Handles(readClientsIn(name))
    read({ positions }: { positions: number[] }): Promise<Placed[]> {
      return readClients(this.log, positions);
    }
  }
  return ClientsController;
}
