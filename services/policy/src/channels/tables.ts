import type { ChannelEvent, ChannelSettings } from '@handfast/contracts';
import type { Message } from './messages.ts';
import type { Notice } from './notices.ts';

export interface ChannelTables {
  channels: ChannelSettings & { origin: string };
  channel_attempts: { name: string; at: Date; failure: string | null };
  channel_outbox: {
    channel: string;
    type: ChannelEvent;
    /** The events that have come since the last message was made, and the first few of them. */
    count: number;
    notices: Notice[];
    /** It is kept as it is until it has been delivered, so that a retry has the same id and body. */
    message: Message | null;
    attempts: number;
  };
}

export const CHANNELS_MIGRATION = `
  create table channels (
    name text collate "C" primary key,
    format text not null,
    owner text collate "C",
    events text[] not null,
    fingerprint text not null,
    origin text not null
  );

  -- Transient: how the latest delivery went, and what is owed. One row for each type bounds that.
  create table channel_attempts (name text collate "C" primary key, at timestamptz not null, failure text);
  create table channel_outbox (
    channel text collate "C",
    type text collate "C",
    count integer not null,
    notices jsonb not null,
    message json,
    attempts integer not null default 0,
    due_at timestamptz not null,
    primary key (channel, type)
  );
`;
