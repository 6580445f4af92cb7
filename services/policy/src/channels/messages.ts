import type { ChannelEvent } from '@handfast/contracts';
import { Webhook } from 'standardwebhooks';
import { type Facts, kindOf, type Notice } from './notices.ts';

/** The body of a webhook, with its `webhook-id`. */
export interface Message {
  id: string;
  type: ChannelEvent | 'channel.test';
  timestamp: string;
  data: { message: string; url: string; count: number; others?: Facts[] };
}

/** Where a channel's messages go. It is stored only sealed, since Slack's URL is its secret. */
export interface Target {
  url: string;
  secret?: string;
}

/** The console's page for several events of a type. */
const LISTS: Record<ChannelEvent, string> = {
  'approval.requested': '/approvals',
  'call.notified': '/audit',
  'card.changed': '/agents',
  'connection.expiring': '/connections',
  'key.expiring': '/access',
  'ledger.alarm': '/audit',
  'pairing.requested': '/approvals',
  'runtime.failing': '/agents',
};

interface Gathered {
  notices: [Notice, ...Notice[]];
  count: number;
}

const MAX_SENTENCE_LENGTH = 1_000;

/** One message for `count` events, of which `notices` are the first. `names` are by DID. */
export function messageOf(
  id: string,
  { notices: [first, ...others], count }: Gathered,
  names: Map<string, string>,
  consoleUrl: string,
): Message {
  const kind = kindOf(first.event);
  const named = Object.fromEntries(
    Object.entries(first.facts).map(([member, value]) => [member, names.get(value) ?? value]),
  );
  const sentence = kind.sentence(named).slice(0, MAX_SENTENCE_LENGTH).toWellFormed();
  const data =
    count === 1
      ? { message: sentence, url: consoleUrl + kind.page(named) }
      : {
          message: `${sentence} It is the first of ${count} such events.`,
          url: consoleUrl + LISTS[kind.type],
          others: others.map(({ facts }) => facts),
        };
  return { id, type: kind.type, timestamp: first.time, data: { ...first.facts, count, ...data } };
}

/** Slack makes links and mentions of what is between angle brackets. */
const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Slack shows the blocks, where `plain_text` takes no markup. `text` is for its own notifications. */
function slackBodyOf({ message, url }: Message['data']): object {
  const link = `<${escaped(url)}|Open in Handfast>`;
  return {
    text: `${escaped(message)} ${link}`,
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      { type: 'section', text: { type: 'plain_text', text: escaped(message), emoji: false } },
      { type: 'section', text: { type: 'mrkdwn', text: link, verbatim: true } },
    ],
  };
}

/** Only a webhook has a secret. Each attempt is signed afresh, since receivers refuse an old time. */
export function requestOf(
  { id, ...message }: Message,
  { url, secret }: Target,
  now: Date,
): { url: string; headers: Record<string, string>; body: string } {
  const headers = { 'content-type': 'application/json' };
  if (secret === undefined)
    return { url, headers, body: JSON.stringify(slackBodyOf(message.data)) };
  const body = JSON.stringify(message);
  const signed = {
    'webhook-id': id,
    'webhook-timestamp': `${Math.floor(now.getTime() / 1_000)}`,
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
  return { url, headers: { ...headers, ...signed }, body };
}
