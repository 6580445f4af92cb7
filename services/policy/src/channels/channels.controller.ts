import { Bus, Handles } from '@handfast/bus';
import {
  ChangeChannel,
  type Channel,
  ChannelEvent,
  channelFingerprintOf,
  GetChannel,
  ListChannels,
  type Page,
  type PolicyEvent,
  RemoveChannel,
  type RequestOf,
  sealSecretOf,
  SetChannel,
  TestChannel,
} from '@handfast/contracts';
import { HandfastError, invalidRequest, overLimit } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { decodeCursor, isAmong, pageFrom } from '@handfast/service';
import { gauge } from '@handfast/telemetry';
import { Controller } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import { Expiries } from '../alerts/expiries.ts';
import { assertOwn, channelDecider, channelNotFound, streamOf } from './channel.ts';
import type { Target } from './messages.ts';
import { Samples } from './samples.ts';
import { Sender } from './sender.ts';
import type { ChannelTables } from './tables.ts';

/** For each owner, and for the channels that have none. */
const MAX_CHANNELS = 20;

const inOrder = (wanted: ChannelEvent[]): ChannelEvent[] =>
  ChannelEvent.options.filter((event) => wanted.includes(event));

@Controller()
export class ChannelsController {
  private readonly samples = new Samples();

  constructor(
    private readonly db: Kysely<ChannelTables>,
    private readonly log: EventLog<PolicyEvent>,
    private readonly sender: Sender,
    private readonly expiries: Expiries,
    private readonly bus: Bus,
  ) {
    gauge('channels_failing', 'Channels whose latest delivery failed.', async (result) =>
      result.observe((await this.select(sql`failure is not null`)).length),
    );
  }

  @Handles(SetChannel)
  async set({ owners, actor, isNew, ...wish }: RequestOf<typeof SetChannel>): Promise<Channel> {
    const { name, url, format } = wish;
    const owner = wish.owner ?? (owners?.length === 1 ? owners[0] : undefined) ?? null;
    const events = inOrder(wish.events ?? ChannelEvent.options);
    if (format === 'webhook' && !wish.secret)
      throw invalidRequest('A webhook needs a secret, with which its messages are signed.');
    const settings = { name, format, owner, events, fingerprint: await channelFingerprintOf(wish) };
    assertOwn(settings, owners);
    await this.assertRoom(name, owner);

    const target: Target = { url, secret: format === 'webhook' ? wish.secret : undefined };
    const { sealed } = await this.bus.call(sealSecretOf('channel'), {
      id: name,
      secret: JSON.stringify(target),
    });
    const content = { origin: new URL(url).origin, sealedTarget: sealed };
    await this.log.execute(
      streamOf(name),
      channelDecider,
      { type: 'set', settings, content, owners, isNew },
      { actor },
    );
    this.sender.wake(name);
    this.expiries.wake();
    return this.get({ name });
  }

  @Handles(ChangeChannel)
  async change({
    name,
    owner,
    events,
    owners,
    actor,
  }: RequestOf<typeof ChangeChannel>): Promise<Channel> {
    if (owner !== undefined) await this.assertRoom(name, owner);
    const audience = { owner, events: events && inOrder(events) };
    const command = { type: 'change', name, audience, owners } as const;
    await this.log.execute(streamOf(name), channelDecider, command, { actor });
    return this.get({ name });
  }

  @Handles(RemoveChannel)
  async remove({
    name,
    owners,
    actor,
  }: RequestOf<typeof RemoveChannel>): Promise<{ name: string }> {
    await this.log.execute(
      streamOf(name),
      channelDecider,
      { type: 'remove', name, owners },
      { actor },
    );
    return { name };
  }

  @Handles(GetChannel)
  async get({ name, owners }: RequestOf<typeof GetChannel>): Promise<Channel> {
    const [channel] = await this.select(sql`name = ${name}`);
    if (!channel) throw channelNotFound(name);
    assertOwn(channel, owners);
    return channel;
  }

  @Handles(ListChannels)
  async list({ owners, cursor, limit }: RequestOf<typeof ListChannels>): Promise<Page<Channel>> {
    const after = decodeCursor(cursor, z.string()) ?? '';
    const rows = await this.select(sql`name > ${after} and ${isAmong('owner', owners)}`, limit + 1);
    return pageFrom(
      rows,
      limit,
      ({ name }) => name,
      (channel) => channel,
    );
  }

  @Handles(TestChannel)
  async test(request: RequestOf<typeof TestChannel>): Promise<Channel> {
    const { name } = await this.get(request);
    this.samples.admit(request.owners, Date.now());
    const failure = await this.sender.sendSample(name);
    if (failure)
      throw new HandfastError('upstream_unreachable', `The sample was not delivered. ${failure}`);
    return this.get(request);
  }

  private async assertRoom(name: string, owner: string | null): Promise<void> {
    const others = await this.select(sql`owner is not distinct from ${owner} and name <> ${name}`);
    if (others.length >= MAX_CHANNELS)
      throw overLimit(`An owner has at most ${MAX_CHANNELS} channels.`, { limit: MAX_CHANNELS });
  }

  private async select(
    where: RawBuilder<unknown>,
    limit: number | null = null,
  ): Promise<Channel[]> {
    const { rows } = await sql<Omit<Channel, 'lastAttemptAt'> & { at: Date | null }>`
      select channels.*, at, failure,
        case when at is null then 'unknown' when failure is null then 'healthy' else 'failing' end as status,
        (select coalesce(sum(count + coalesce((message -> 'data' ->> 'count')::int, 0)), 0)::int
          from channel_outbox where channel = name) as waiting
      from channels left join channel_attempts using (name)
      where ${where} order by name limit ${limit}`.execute(this.db);
    return rows.map(({ at, ...channel }) => ({
      ...channel,
      lastAttemptAt: at?.toISOString() ?? null,
    }));
  }
}
