import { z } from 'zod';
import { Connection, ConnectionId, OverlapSeconds, Renewal } from './connections.ts';
import { Actor, type Contract } from './contract.ts';
import { Delivery } from './pairing.ts';

export const SetRenewal = {
  subject: 'policy.v1.renewal.set',
  askedBy: ['ingress'],
  request: Renewal.extend({ connectionId: ConnectionId, actor: Actor }),
  reply: Connection,
} satisfies Contract;

export const BearerRotation = z.object({
  connectionId: ConnectionId,
  overlapSeconds: OverlapSeconds.default(0),
});

export const RotateConnection = {
  subject: 'policy.v1.renewal.rotate',
  askedBy: ['ingress'],
  request: BearerRotation.extend({ withholdsBearer: z.boolean().optional(), actor: Actor }),
  reply: Connection.extend({
    bearer: z.string().nullable().describe("Only for the caller's owner, if that is here."),
    invitation: z.string().nullable().describe('For a partner whom the offer did not reach.'),
    delivery: Delivery,
  }),
  timeoutMs: 60_000,
} satisfies Contract;
