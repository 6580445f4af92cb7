import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { Name } from './identity.ts';
import { pageOf, PageRequest } from './paging.ts';

export const ChannelEvent = z.enum([
  'approval.requested',
  'call.notified',
  'card.changed',
  'connection.expiring',
  'key.expiring',
  'ledger.alarm',
  'pairing.requested',
  'runtime.failing',
]);
export type ChannelEvent = z.infer<typeof ChannelEvent>;

export const ChannelFormat = z.enum(['webhook', 'slack']);
export type ChannelFormat = z.infer<typeof ChannelFormat>;

const keyword = z.string().trim().toLowerCase();

export const ChannelUrl = z
  .string()
  .trim()
  .max(2_048)
  .refine((text) => {
    const url = URL.parse(text);
    return !!url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  }, 'use an http or https URL, with no user or password');

/** Standard Webhooks asks for 24 to 64 random bytes. Some providers' tools make 16. */
export const ChannelSecret = z
  .string()
  .trim()
  .refine((text) => {
    const key = text.replace(/^whsec_/, '');
    return z.base64().min(24).max(172).safeParse(key).success;
  }, 'use whsec_ and then base64, such as `openssl rand -base64 32` prints');

export const ChannelWish = z.object({
  name: Name,
  url: ChannelUrl,
  secret: ChannelSecret.optional().describe("It signs a webhook's messages."),
  format: keyword.pipe(ChannelFormat).default('webhook'),
  owner: Name.optional().describe("Only what concerns this owner's agents and keys."),
  events: z
    .array(keyword.pipe(ChannelEvent))
    .min(1)
    .max(64)
    .optional()
    .describe('All, if left out.'),
});
export type ChannelWish = z.infer<typeof ChannelWish>;

export const ChannelSettings = z.object({
  name: z.string(),
  format: ChannelFormat,
  owner: z.string().nullable(),
  events: z.array(ChannelEvent),
  fingerprint: z.string().describe('Of its URL and secret, which are never shown.'),
});
export type ChannelSettings = z.infer<typeof ChannelSettings>;

export const Channel = ChannelSettings.extend({
  origin: z.string(),
  status: z.enum(['unknown', 'healthy', 'failing']).describe('How the latest delivery went.'),
  lastAttemptAt: z.string().nullable(),
  failure: z.string().nullable(),
  waiting: z.int().describe('Events that have yet to be delivered.'),
});
export type Channel = z.infer<typeof Channel>;

/** Ingress adds `owners` to what an owner asks. */
const asOwner = { owners: z.array(z.string()).optional() };
const named = z.object({ name: Name, ...asOwner });

export const SetChannel = {
  subject: 'policy.v1.channel.set',
  askedBy: ['ingress'],
  request: ChannelWish.extend({
    isNew: z.boolean().optional().describe('Refuse, if a channel has this name.'),
    ...asOwner,
    actor: Actor,
  }),
  reply: Channel,
} satisfies Contract;

/** Its URL and secret stay, since nobody can read them back to give them again. */
export const ChangeChannel = {
  subject: 'policy.v1.channel.change',
  askedBy: ['ingress'],
  request: SetChannel.request.pick({ name: true, owners: true, actor: true }).extend({
    owner: Name.nullish().describe('Null for all that concerns anyone. If left out, it stays.'),
    events: ChannelWish.shape.events.describe('If left out, they stay.'),
  }),
  reply: Channel,
} satisfies Contract;

export const RemoveChannel = {
  subject: 'policy.v1.channel.remove',
  askedBy: ['ingress'],
  request: named.extend({ actor: Actor }),
  reply: z.object({ name: z.string() }),
} satisfies Contract;

export const GetChannel = {
  subject: 'policy.v1.channel.get',
  askedBy: ['ingress'],
  request: named,
  reply: Channel,
} satisfies Contract;

export const ListChannels = {
  subject: 'policy.v1.channel.list',
  askedBy: ['ingress'],
  request: PageRequest.extend(asOwner),
  reply: pageOf(Channel),
} satisfies Contract;

/** Sends a sample at once. If that fails, so does the request. */
export const TestChannel = {
  subject: 'policy.v1.channel.test',
  askedBy: ['ingress'],
  request: named,
  reply: Channel,
  timeoutMs: 20_000,
} satisfies Contract;

/** For comparing a channel's URL and secret with those that are wanted. Slack's has no secret. */
export async function channelFingerprintOf({
  name,
  url,
  secret,
  format,
}: Pick<ChannelWish, 'name' | 'url' | 'secret'> & { format?: ChannelFormat }): Promise<string> {
  const text = JSON.stringify([name, url.trim(), format === 'slack' ? null : secret?.trim()]);
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest, 0, 16), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
}
