import { z } from 'zod';
import type { BusService, Contract } from './contract.ts';

/** A live table against its rebuild. A row that differs counts as missing and as unexpected. */
export const RebuiltTable = z.object({
  table: z.string(),
  rows: z.int(),
  missing: z.int(),
  unexpected: z.int(),
});
export type RebuiltTable = z.infer<typeof RebuiltTable>;

/** For work that reads a whole log. */
export const LONG_TIMEOUT_MS = 3_600_000;

const Request = z.object({ check: z.boolean() });
const Reply = z.array(RebuiltTable);

export function rebuildOf(service: BusService): Contract<typeof Request, typeof Reply> {
  const subject = `${service}.v1.projection.rebuild`;
  return {
    subject,
    askedBy: ['ingress'],
    request: Request,
    reply: Reply,
    timeoutMs: LONG_TIMEOUT_MS,
  };
}
