import { Bus } from '@handfast/bus';
import { openSecretOf, type PolicyEvent } from '@handfast/contracts';
import { messageOf as reasonOf } from '@handfast/errors';
import { EventLog, newId } from '@handfast/event-log';
import {
  adminUrlOf,
  type Claim,
  isAmong,
  Outbox,
  type Outcome,
  RemoteClient,
  RuntimeClient,
  SETTINGS,
} from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { MemberTables } from '../authority/members.ts';
import type { Settings } from '../settings.ts';
import { channelDecider, channelNotFound, streamOf } from './channel.ts';
import { type Message, messageOf, requestOf, type Target } from './messages.ts';
import type { ChannelTables } from './tables.ts';

type Owed = ChannelTables['channel_outbox'];

const LIMITS = { timeoutMs: 10_000, maxBytes: 1024 * 1024 };
/** After a message, events of its type gather for this long. */
const QUIET_MS = { afterOne: 5_000, inStorm: 60_000 };

/** Delivers what channels are owed, for as long as it takes. */
@Injectable()
export class Sender {
  readonly wake: (channel?: string) => void;
  private readonly consoleUrl: string;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly db: Kysely<ChannelTables & MemberTables>,
    private readonly log: EventLog<PolicyEvent>,
    private readonly runtimes: RuntimeClient,
    private readonly remote: RemoteClient,
    private readonly bus: Bus,
    outbox: Outbox,
  ) {
    this.consoleUrl = `${adminUrlOf(settings)}/console`;
    this.wake = outbox.open<Owed>({
      name: 'notify channels',
      table: 'channel_outbox',
      key: ['channel', 'type'],
      ready: sql`select *, channel as lane from channel_outbox`,
      limit: 32,
      perLane: 1,
      leaseMs: 15_000,
      retries: { firstMs: 1_000, longestMs: 600_000, jitter: 0.25 },
      send: (claim, signal) => this.deliver(claim, signal),
    });
  }

  sendSample(channel: string): Promise<string | null> {
    const data = {
      message: `This is a test of the channel ${channel}.`,
      url: this.consoleUrl,
      count: 1,
    };
    return this.post(channel, {
      id: newId(),
      type: 'channel.test',
      timestamp: new Date().toISOString(),
      data,
    });
  }

  private async deliver(claim: Claim<Owed>, signal: AbortSignal): Promise<Outcome> {
    const message = claim.row.message ?? (await this.compose(claim.row));
    if (!message) return { againInMs: 0 };
    const failure = await this.post(claim.row.channel, message, signal);
    if (failure) return { failure };
    claim.note({ message: null, attempts: 0 });
    return { againInMs: message.data.count > 1 ? QUIET_MS.inStorm : QUIET_MS.afterOne };
  }

  /** Turns what has gathered into a message. If nothing has, the row goes, under its lock. */
  private compose({ channel, type }: Owed): Promise<Message | undefined> {
    const isOwn = sql<boolean>`channel = ${channel} and type = ${type}`;
    return this.db.transaction().execute(async (tx) => {
      const owed = await tx
        .selectFrom('channel_outbox')
        .selectAll()
        .where(isOwn)
        .forUpdate()
        .executeTakeFirst();
      if (!owed || owed.message) return owed?.message ?? undefined;
      const [first, ...others] = owed.notices;
      if (!first) {
        await tx.deleteFrom('channel_outbox').where(isOwn).execute();
        return undefined;
      }
      const members = await tx
        .selectFrom('members')
        .select(['did', 'name'])
        .where(isAmong('did', Object.values(first.facts)))
        .execute();
      const names = new Map(members.map(({ did, name }) => [did, name]));
      const message = messageOf(
        newId(),
        { notices: [first, ...others], count: owed.count },
        names,
        this.consoleUrl,
      );
      await sql`
        update channel_outbox set message = ${JSON.stringify(message)}, count = 0, notices = '[]'
        where ${isOwn}`.execute(tx);
      return message;
    });
  }

  /** Gives what went wrong at the receiver, if anything did, and keeps that for the channel's status. */
  private async post(name: string, message: Message, signal?: AbortSignal): Promise<string | null> {
    const channel = await this.log.load(streamOf(name), channelDecider);
    if (!channel) throw channelNotFound(name);
    const { origin, sealedTarget: sealed, byOwner } = channel.content;
    const { secret: text } = await this.bus.call(openSecretOf('channel'), { id: name, sealed });
    const target = JSON.parse(text) as Target;
    const failure = await (byOwner ? this.remote : this.runtimes)
      .request({ ...requestOf(message, target, new Date()), method: 'POST', ...LIMITS, signal })
      .then(
        ({ status }) => (status >= 200 && status < 300 ? null : `${origin} answered ${status}.`),
        reasonOf,
      );
    if (signal?.aborted) return failure;
    const attempt = { at: new Date(), failure };
    await this.db
      .insertInto('channel_attempts')
      .values({ name, ...attempt })
      .onConflict((conflict) => conflict.column('name').doUpdateSet(attempt))
      .execute();
    return failure;
  }
}
