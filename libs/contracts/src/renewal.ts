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

const WaitingRenewal = z.object({
  connectionId: z.string(),
  awaits: z
    .enum(['acceptance', 'resumption', 'confirmation'])
    .describe("The caller's owner, the end of a suspension, or the callee's gateway."),
  invitation: z.string().nullable().describe("A partner's offer, from the inbox."),
});

export const GetLine = {
  subject: 'policy.v1.renewal.line',
  askedBy: ['ingress'],
  request: z.object({ connectionId: ConnectionId }),
  reply: z.object({
    current: z.string().describe('The connection in force or, if the line has ended, its last.'),
    waiting: z.array(WaitingRenewal).describe('The newest 10 renewals that are not in force yet.'),
    stopsAgreements: z
      .boolean()
      .describe('No agreement covers its two agents until it is reinstated.'),
    isStoppedByAdmin: z.boolean().describe('If so, only an admin can reinstate it.'),
  }),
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
