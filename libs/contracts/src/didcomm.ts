import { DidcommMessage } from '@handfast/arp';
import { z } from 'zod';
import { type Contract, Empty } from './contract.ts';
import { Access } from './policy.ts';

const Candidates = z.array(z.object({ connectionId: z.string(), isUsable: z.boolean() }));

/** The connections between a hosted agent and an envelope's claimed sender, the usable first. */
export const FindSenderConnections = {
  subject: 'policy.v1.sender.find',
  askedBy: ['ingress'],
  request: z.object({ agent: z.string(), sender: z.string() }),
  /** Those on which the sender may call the agent, and those on which the agent may call it. */
  reply: z.object({ granted: Candidates, held: Candidates }),
} satisfies Contract;

/** Has the task's outcome sent to its caller's DIDComm endpoint, once there is one. */
export const OweResponse = {
  subject: 'tasks.v1.response.owe',
  askedBy: ['ingress'],
  request: z.object({ taskId: z.string() }),
  reply: Empty,
} satisfies Contract;

/** A verified response, for the request that a hosted agent sent under its `thid`. */
export const TakeResponse = {
  subject: 'tasks.v1.response.take',
  askedBy: ['ingress'],
  request: z.object({ access: Access.omit({ connectionId: true }), message: DidcommMessage }),
  reply: z.object({ taken: z.boolean() }),
} satisfies Contract;
