import { DidDocument, Terms } from '@handfast/arp';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { Custody } from './keys.ts';
import { Labels } from './labels.ts';
import { Among, pageOf, PageRequest } from './paging.ts';
import { ReachSummary, Warnings } from './reach.ts';
import { RuntimeOptions, RuntimeSummary } from './runtimes.ts';

const LABEL = '[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?';

/** The name of an agent or an owner. It has the form of a host name, since it may be used as one. */
export const Name = z
  .string()
  .trim()
  .toLowerCase()
  .max(200)
  .regex(
    new RegExp(`^${LABEL}(?:\\.${LABEL})*$`),
    'use letters, digits, hyphens and dots, such as billing or ada.agent',
  );

export const AgentDisclosure = z
  .enum(['public', 'private'])
  .describe('`private` keeps an agent out of the public registry, and its card from strangers.');
export type AgentDisclosure = z.infer<typeof AgentDisclosure>;

export const HostedAgent = z.object({
  name: z.string(),
  did: z.string(),
  owner: z.object({ name: z.string(), did: z.string() }),
  labels: z.record(z.string(), z.string()),
  baseUrl: z.string(),
  disclosure: AgentDisclosure.default('public'),
  /** Null for an agent that only calls. */
  runtime: RuntimeSummary.extend(ReachSummary.shape).nullable(),
  /** Apart from `runtime`, which programs send back to declare the same again. */
  given: z
    .object({ address: z.string().optional(), credentialHeader: z.string().optional() })
    .describe('The upstream or webhook, and the header of its credential, as they were given.'),
  /** The runtime's A2A endpoint or webhook. */
  upstream: z.string().nullable(),
  createdAt: z.string(),
});
export type HostedAgent = z.infer<typeof HostedAgent>;

/** Finding a runtime's card may take several requests. */
const DISCOVERY_TIMEOUT_MS = 60_000;

export const AddAgent = {
  subject: 'identity.v1.agent.add',
  askedBy: ['ingress'],
  request: RuntimeOptions.extend({
    name: Name,
    owner: Name.optional(),
    labels: Labels.optional(),
    disclosure: AgentDisclosure.optional(),
    ...Custody.shape,
    actor: Actor,
  }),
  reply: HostedAgent.extend({ warnings: Warnings }),
  timeoutMs: DISCOVERY_TIMEOUT_MS,
} satisfies Contract;

export const RefreshAgent = {
  subject: 'identity.v1.agent.refresh',
  askedBy: ['ingress'],
  request: RuntimeOptions.extend({
    name: Name,
    disclosure: AgentDisclosure.optional(),
    dryRun: z.boolean().optional(),
    actor: Actor,
  }),
  reply: HostedAgent.extend({
    warnings: Warnings,
    /** The card that is served before and after, without its signatures, if the two differ. */
    cards: z.object({ before: z.string(), after: z.string() }).optional(),
  }),
  timeoutMs: DISCOVERY_TIMEOUT_MS,
} satisfies Contract;

export const LabelAgent = {
  subject: 'identity.v1.agent.label',
  askedBy: ['ingress'],
  request: z.object({ name: Name, labels: Labels, actor: Actor }),
  reply: HostedAgent,
} satisfies Contract;

export const FindOwner = {
  subject: 'identity.v1.owner.find',
  askedBy: ['policy'],
  request: z.object({ name: z.string() }),
  reply: z.object({ owner: z.object({ did: z.string(), holdsOwnKey: z.boolean() }).nullable() }),
} satisfies Contract;

/** Those of `dids` that are hosted here, and whose owners keep their own keys. */
export const ListOwnKeyHolders = {
  subject: 'identity.v1.agent.list-own-key-holders',
  askedBy: ['policy'],
  request: z.object({ dids: z.array(z.string()) }),
  reply: z.object({ holders: z.array(z.object({ did: z.string(), name: z.string() })) }),
} satisfies Contract;

export const FindHostedAgent = {
  subject: 'identity.v1.agent.find',
  askedBy: ['ingress', 'ledger', 'policy', 'registry'],
  request: z.union([z.object({ name: z.string() }), z.object({ did: z.string() })]),
  reply: z.object({ agent: HostedAgent.nullable() }),
} satisfies Contract;

const filter = z
  .string()
  .trim()
  .max(500)
  .regex(/^\P{Cc}*$/u, 'expected no control characters');

export const AgentFilter = z
  .object({
    text: filter.toLowerCase().describe('Part of the name.'),
    owner: filter.toLowerCase(),
    label: filter.describe(
      'Such as `tier=front,zone`. All must hold, and a key alone takes any value.',
    ),
  })
  .partial();
export type AgentFilter = z.infer<typeof AgentFilter>;

export const ListHostedAgents = {
  subject: 'identity.v1.agent.list',
  askedBy: ['ingress', 'policy'],
  request: PageRequest.extend({ ...AgentFilter.shape, ...Among.shape }),
  reply: pageOf(HostedAgent),
} satisfies Contract;

export const OwnerQuery = PageRequest.extend({ text: AgentFilter.shape.text });

/** Those that have an agent, by name. */
export const ListOwners = {
  subject: 'identity.v1.owner.list',
  askedBy: ['ingress'],
  request: OwnerQuery.extend(Among.shape),
  reply: pageOf(z.object({ name: z.string(), agents: z.int() })),
} satisfies Contract;

export const ListOwnedAgents = {
  subject: 'identity.v1.agent.list-owned',
  askedBy: ['ingress', 'registry'],
  request: z.object({ owners: z.array(z.string()) }),
  reply: z.object({ dids: z.array(z.string()) }),
} satisfies Contract;

/** A hosted agent, a did:key, or a did:web elsewhere, of which the copy may be a minute old. */
export const ResolveDid = {
  subject: 'identity.v1.did.resolve',
  askedBy: ['ingress', 'ledger', 'policy', 'registry', 'tasks'],
  /** Ask for a `fresh` copy when a signature names a key that the usual one lacks. */
  request: z.object({ did: z.string(), fresh: z.boolean().optional() }),
  reply: z.object({
    document: DidDocument.nullable(),
    /** Where a did:web publishes its documents, with a trailing slash. */
    baseUrl: z.string().optional(),
    /** Why there is no document. */
    failure: z.object({ message: z.string(), retryable: z.boolean() }).optional(),
  }),
  timeoutMs: 15_000,
} satisfies Contract;

/** Signs as the owner of one of the two agents. Identity signs terms, never bytes it is handed. */
export const SignTerms = {
  subject: 'identity.v1.terms.sign',
  askedBy: ['policy'],
  request: z.object({
    terms: Terms,
    as: z.enum(['subject', 'audience']),
    /** From an owner who holds the key. It is checked, and given back. */
    signature: z.string().optional(),
  }),
  reply: z.object({ principal: z.string(), signature: z.string() }),
} satisfies Contract;

export function pairUrlOf(publicUrl: string, did: string): string {
  return `${publicUrl}/pair?peer=${encodeURIComponent(did)}`;
}
