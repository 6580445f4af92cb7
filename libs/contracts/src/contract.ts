import { z } from 'zod';

/** One request that a service answers over the bus. Each side parses what it receives. */
export interface Contract<
  Request extends z.ZodType = z.ZodType,
  Reply extends z.ZodType = z.ZodType,
> {
  subject: string;
  /** The other services that may ask. Their NATS permissions are made from this. */
  askedBy: readonly ServiceName[];
  request: Request;
  reply: Reply;
  /** How long a live handler may take, where ten seconds is too little. */
  timeoutMs?: number;
}

export type RequestOf<C extends Contract> = z.infer<C['request']>;
export type ReplyOf<C extends Contract> = z.infer<C['reply']>;

export const Empty = z.object({});

/** Who gave an admin command. It is recorded with every event that the command causes. */
export const Actor = z.string().min(1).max(256);

export const BUS_SERVICES = ['identity', 'registry', 'policy', 'tasks', 'ledger'] as const;
export type BusService = (typeof BUS_SERVICES)[number];
export type ServiceName = BusService | 'ingress';

/** Answered only while the service can reach its database. */
export function checkHealthOf(service: BusService): Contract<typeof Empty, typeof Empty> {
  return {
    subject: `${service}.v1.health.check`,
    askedBy: ['ingress'],
    request: Empty,
    reply: Empty,
    timeoutMs: 3_000,
  };
}

/** The figures in an error's message, by name. */
export const ErrorFields = z.record(z.string(), z.union([z.string(), z.number()]));
