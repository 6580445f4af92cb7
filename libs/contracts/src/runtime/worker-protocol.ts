import { isObject } from '@handfast/a2a';
import { z } from 'zod';
import type { ArpRequest } from './messages.ts';

const MAX_WORKER_CONCURRENCY = 1_000;

/** Names one turn of one task, as `TASK/DECISION`. It is also the end of the path for answers. */
const TurnId = z.string().regex(/^[\da-f-]{36}\/[\w-]{1,64}$/, 'expected the id of a turn');

export const Poll = z.object({
  /** How many more turns the worker can take. */
  capacity: z.int().min(0).max(MAX_WORKER_CONCURRENCY).default(1),
  /** The turns that it is working on. One that no poll names for long is taken to be lost. */
  holding: z.array(TurnId).max(MAX_WORKER_CONCURRENCY).default([]),
});
export type Poll = z.infer<typeof Poll>;

export const Assignment = z.object({
  turn: z.string(),
  request: z.custom<ArpRequest>(isObject),
  statement: z.string(),
});
export type Assignment = z.infer<typeof Assignment>;

export const PollAnswer = z.object({
  assignments: z.array(Assignment),
  /** The turns it holds that are over: canceled, revoked or timed out. */
  stop: z.array(z.string()),
});
export type PollAnswer = z.infer<typeof PollAnswer>;
