import { z } from 'zod';
import type { Contract } from './contract.ts';

export const MAX_USER_AGENT_LENGTH = 200;

/** Where a request came from, and with what. It is kept only in erasable content. */
export const Client = z.object({
  address: z.string().optional(),
  credential: z
    .string()
    .optional()
    .describe("Its kind, and a key's id or the start of a bearer's SHA-256."),
  userAgent: z.string().optional().describe("The caller's own word."),
  unnamedProxy: z
    .literal(true)
    .optional()
    .describe('The address may be that of a proxy which HANDFAST_TRUSTED_PROXIES does not name.'),
  user: z.string().optional().describe("The subject of an end user's verified token."),
});
export type Client = z.infer<typeof Client>;

/** The logs whose events keep a client: policy's for decisions, and that of tasks for reads. */
export const CLIENT_LOGS = ['policy', 'tasks'] as const;
export type ClientLog = (typeof CLIENT_LOGS)[number];

const ClientSearch = z.object({
  /** The address may be a CIDR range. */
  like: Client.pick({ address: true, user: true }),
  /** A position in the log. Without it, the search begins at `until`, or else at the end. */
  before: z.int().optional(),
  from: z.string().optional(),
  until: z.string().optional(),
  limit: z.int(),
});
export type ClientSearch = z.infer<typeof ClientSearch>;

const ClientMatches = z.object({
  /** Newest first. */
  found: z.array(z.object({ id: z.string(), position: z.int(), time: z.string() })),
  /** How far back it has looked, if there is further to go. */
  reached: z.object({ position: z.int(), time: z.string() }).nullable(),
});
export type ClientMatches = z.infer<typeof ClientMatches>;

/** Looks through one stretch of a log. */
export function findClientsIn(log: ClientLog): Contract<typeof ClientSearch, typeof ClientMatches> {
  const subject = `${log}.v1.client.find`;
  return { subject, askedBy: ['ledger'], request: ClientSearch, reply: ClientMatches };
}

const Positions = z.object({ positions: z.array(z.int()) });
const PlacedClients = z.array(z.object({ position: z.int(), client: Client }));

/** Those that are erased, or were never kept, are left out. */
export function readClientsIn(log: ClientLog): Contract<typeof Positions, typeof PlacedClients> {
  const subject = `${log}.v1.client.read`;
  return { subject, askedBy: ['ledger'], request: Positions, reply: PlacedClients };
}
