import { EndSession, LinkOptions, ListSessions, Role, SessionId } from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const EVERYONE = Role.exclude(['admin']).options;

export const MAX_QUESTIONS = 100;

export const SESSION_ROUTES = {
  getSession: {
    method: 'GET',
    path: '/v1/session',
    summary: 'Show who is asking, and what they may do.',
    roles: EVERYONE,
    input: z.object({}),
    output: z.object({
      actor: z.string(),
      name: z.string(),
      roles: z.array(Role),
      owners: z.array(z.string()),
      agents: z.array(z.string()).describe("The DIDs of those owners' agents."),
      sessionId: z.string().nullable().describe('Null with a bearer.'),
      csrfToken: z.string().nullable().describe('With a cookie, send it as X-CSRF-Token.'),
      operations: z.array(z.string()).describe('The operationIds that the roles allow.'),
      ownOnly: z.array(z.string()).describe('Those of them that only the role owner allows.'),
    }),
  },
  checkPermissions: {
    method: 'POST',
    path: '/v1/session/permissions',
    summary: 'Say whether the asker may use operations on particular things. Nothing is done.',
    roles: EVERYONE,
    input: z.object({
      questions: z
        .array(
          z.strictObject({
            operation: z.string().max(100).describe('An operationId.'),
            about: z
              .record(z.string(), z.unknown())
              .default({})
              .describe('The members of its input that name the thing.'),
          }),
        )
        .max(MAX_QUESTIONS),
    }),
    output: z.object({ answers: z.array(z.boolean()).describe('In the order of the questions.') }),
  },
  endSession: {
    method: 'POST',
    path: '/v1/session/end',
    summary: 'Sign out. With a bearer, this does nothing.',
    roles: EVERYONE,
    input: z.object({}),
    output: z.object({}),
  },
  createSignInLink: {
    method: 'POST',
    path: '/v1/sign-in-links',
    summary: 'Make a link that signs one browser in to the console, once.',
    input: LinkOptions,
    output: z.object({ url: z.string(), expiresAt: z.string() }),
  },
  listSessions: forwardTo(ListSessions, {
    method: 'GET',
    path: '/v1/sessions',
    summary: 'List who is signed in, newest first.',
    roles: ['auditor'],
    input: ListSessions.request,
  }),
  revokeSession: forwardTo(EndSession, {
    method: 'POST',
    path: '/v1/sessions/{id}/revoke',
    summary: 'Sign a person out.',
    roles: ['responder'],
    input: z.object({ id: SessionId }),
  }),
} as const satisfies Record<string, Route>;
