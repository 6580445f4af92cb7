import { z } from 'zod';
import type { Contract } from './contract.ts';
import { Credentials } from './policy.ts';
import { AnswerTurn } from './runtimes.ts';

// Ingress asks these before it reads a body, to learn whose share of the gateway a request uses.
// They record no decision and allow nothing: the request is judged later, like any other.

/** Null unless the credentials would give access now. */
export const FindConnectionOfToken = {
  subject: 'policy.v1.access.find-connection',
  askedBy: ['ingress'],
  request: Credentials,
  reply: z.object({ connectionId: z.string().nullable() }),
} satisfies Contract;

/** Null unless the token is that of this turn. */
export const FindAgentOfCallback = {
  subject: 'tasks.v1.turn.find-agent',
  askedBy: ['ingress'],
  request: AnswerTurn.request
    .pick({ taskId: true, decisionId: true })
    .extend({ token: z.string() }),
  reply: z.object({ agent: z.string().nullable() }),
} satisfies Contract;
