import {
  AuditQuery,
  AuditTime,
  BUS_SERVICES,
  ConnectionId,
  ListLegalHolds,
  LONG_TIMEOUT_MS,
  MAX_ERASED_AGAIN,
  PlaceLegalHold,
  RebuiltTable,
  RecordId,
  ReleaseLegalHold,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const Positions = z.array(z.int().min(1)).max(MAX_ERASED_AGAIN).default([]);

/** What changes stored data in bulk, and what prevents that. */
export const ERASURE_ROUTES = {
  erase: {
    method: 'POST',
    path: '/v1/erasures',
    summary: 'Erase the content and inputs of the calls that meet every condition given.',
    input: z.object({
      task: RecordId.optional(),
      connection: ConnectionId.optional(),
      before: AuditTime.optional(),
      user: AuditQuery.shape.user,
    }),
    output: z.object({
      tasks: z.int(),
      inputs: z.int().describe('Decisions whose inputs were erased.'),
      held: z.array(z.string()).describe('Connections that a legal hold spared.'),
    }),
    timeoutMs: LONG_TIMEOUT_MS,
  },
  eraseAgain: {
    method: 'POST',
    path: '/v1/erasures/again',
    summary: 'After a restore, erase what the erasure records of a later export name.',
    input: z.object({
      connection: ConnectionId.optional(),
      erasedAt: AuditTime.describe('What is newer took a lost place in its log, and is spared.'),
      tasks: z.array(RecordId).max(MAX_ERASED_AGAIN).default([]),
      decisions: Positions.describe("Positions in policy's log."),
      reads: Positions.describe('Positions in the log of tasks.'),
    }),
    output: z.object({ tasks: z.int(), inputs: z.int() }),
    timeoutMs: LONG_TIMEOUT_MS,
  },
  placeLegalHold: forwardTo(PlaceLegalHold, {
    method: 'POST',
    path: '/v1/legal-holds',
    summary: 'Stop all erasure, or that of one connection.',
    roles: ['responder'],
    input: z.object({
      connection: ConnectionId.optional(),
      reason: z.string().trim().min(1).max(500),
    }),
    request: async ({ connection, ...hold }, find) => {
      await find.assertKnown(connection);
      return { ...hold, connectionId: connection ?? null };
    },
  }),
  releaseLegalHold: forwardTo(ReleaseLegalHold, {
    method: 'POST',
    path: '/v1/legal-holds/{id}/release',
    summary: 'Release a legal hold.',
    input: z.object({ id: RecordId }),
  }),
  listLegalHolds: forwardTo(ListLegalHolds, {
    method: 'GET',
    path: '/v1/legal-holds',
    summary: 'List the legal holds that are in place.',
    roles: ['auditor'],
    input: ListLegalHolds.request,
  }),
  rebuild: {
    method: 'POST',
    path: '/v1/services/{service}/rebuild',
    summary: "Make a service's projections again from the logs, or only check them.",
    input: z.object({ service: z.enum(BUS_SERVICES), check: z.boolean().default(false) }),
    output: z.object({ tables: z.array(RebuiltTable) }),
    timeoutMs: LONG_TIMEOUT_MS,
  },
} as const satisfies Record<string, Route>;
