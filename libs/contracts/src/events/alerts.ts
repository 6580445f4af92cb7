import { z } from 'zod';
import { ChannelSettings } from '../channels.ts';
import type { EventDefinitions } from './event.ts';

const agent = z.string();

/** In policy's log, whoever found them, so that each is committed with its notifications. */
export const ALERT_EVENTS = {
  /** Who asks, and for what, is a stranger's own word, and stays in the inbox. */
  PairingReceived: { data: z.object({ agent, kind: z.enum(['request', 'invitation']) }) },
  ConnectionExpiring: {
    data: z.object({
      connectionId: z.string(),
      caller: agent,
      callee: agent,
      expiresAt: z.string(),
    }),
  },
  ApiKeyExpiring: {
    data: z.object({
      id: z.string(),
      agent: agent.nullable(),
      owner: z.string().nullable(),
      expiresAt: z.string(),
    }),
  },
  /** `agent refresh` would change its card, or where its calls go. */
  RuntimeCardChanged: { data: z.object({ agent }) },
  /** `reason` is that with which a task failed. */
  RuntimeFailing: { data: z.object({ agent, reason: z.string() }) },
  /** This gateway's own ledger. */
  SealingStopped: { data: z.object({ status: z.enum(['behind', 'forked']) }) },
} satisfies EventDefinitions;

export const CHANNEL_EVENTS = {
  ChannelSet: {
    data: ChannelSettings,
    content: z.object({
      origin: z.string(),
      sealedTarget: z.string(),
      /** An owner gave its URL, and no admin has since. */
      byOwner: z.literal(true).optional(),
    }),
  },
  ChannelRemoved: { data: z.object({ name: z.string() }) },
} satisfies EventDefinitions;
