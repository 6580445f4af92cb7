import { describeIssue } from '@handfast/a2a';
import type { z } from 'zod';
import type { Target } from './target.ts';

export type Status = 'pass' | 'fail' | 'warn' | 'skip';

export type Outcome = [status: Status, detail: string];

/** A probe that throws has failed, and the message says why. */
export type Probe = (target: Target) => Promise<Outcome>;

export function demand(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

export function fit<Value>(what: string, schema: z.ZodType<Value>, value: unknown): Value {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(`${what} is not valid. ${describeIssue(error)}.`);
  return data;
}
