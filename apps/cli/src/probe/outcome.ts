import { describeIssue } from '@handfast/a2a';
import type { z } from 'zod';

export type Status = 'pass' | 'fail' | 'warn' | 'skip';

export type Outcome = [status: Status, detail: string];

export function demand(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

export function fit<Value>(what: string, schema: z.ZodType<Value>, value: unknown): Value {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(`${what} is not valid. ${describeIssue(error)}.`);
  return data;
}
