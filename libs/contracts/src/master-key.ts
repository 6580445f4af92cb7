import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import type { LogName } from './logs.ts';

export const MasterKeyStatus = z.object({
  masterKey: z.string().describe('`local:` and a fingerprint, or `vault:MOUNT/NAME`.'),
  previous: z.array(z.string()).describe('The earlier master keys that identity is still given.'),
  isReplaceable: z
    .boolean()
    .describe('Whether a rewrap can make a new one, as under `handfast up`.'),
  rewrap: z
    .enum(['needed', 'unfinished', 'done'])
    .describe('The earlier keys can go once it is `done`.'),
});
export type MasterKeyStatus = z.infer<typeof MasterKeyStatus>;

/** The replica that answers has the newest data keys from then on. */
export const GetMasterKey = {
  subject: 'identity.v1.master-key.get',
  askedBy: ['ingress'],
  request: Empty,
  reply: MasterKeyStatus,
} satisfies Contract;

export const StartRewrap = {
  subject: 'identity.v1.rewrap.start',
  askedBy: ['ingress'],
  request: z.object({ newKey: z.boolean(), actor: Actor }),
  reply: z.object({ dataKey: z.string(), resumed: z.boolean() }),
  timeoutMs: 30_000,
} satisfies Contract;

export const FinishRewrap = {
  subject: 'identity.v1.rewrap.finish',
  askedBy: ['ingress'],
  request: z.object({ dataKey: z.string(), secrets: z.int(), actor: Actor }),
  reply: MasterKeyStatus,
} satisfies Contract;

/** Gives each sealed under the current data key, for the same purpose. It reveals none. */
export const RewrapSecrets = {
  subject: 'identity.v1.secrets.rewrap',
  askedBy: ['policy', 'registry', 'tasks'],
  request: z.object({ sealed: z.array(z.string()) }),
  reply: z.array(z.string()),
} satisfies Contract;

const After = z.object({ after: z.int().min(0) });
const Rewrapped = z.object({ through: z.int(), head: z.int(), secrets: z.int() });

/** Rewraps the secrets in the next stretch of a log. */
export function rewrapLogOf(log: LogName): Contract<typeof After, typeof Rewrapped> {
  return {
    subject: `${log}.v1.log.rewrap`,
    askedBy: ['ingress'],
    request: After,
    reply: Rewrapped,
    timeoutMs: 60_000,
  };
}

/**
 * Whether a rewrap looks for secrets in such events. It looks everywhere, so that a new kind of
 * secret is covered unasked, except in what callers wrote: that must stay as it was sent.
 */
export const mayHoldSecrets = (log: LogName, type: string): boolean =>
  log === 'tasks' ? type === 'PushConfigured' : type !== 'CallDecided';

export const GetVaultHealth = {
  subject: 'identity.v1.vault.check',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({ outage: z.string().nullable() }),
  timeoutMs: 3_000,
} satisfies Contract;
