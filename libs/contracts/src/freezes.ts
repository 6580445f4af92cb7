import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';

/** A freeze changes each agent or connection in turn. */
export const FREEZING_TIMEOUT_MS = 120_000;

const change = z.object({ frozen: z.boolean(), actor: Actor });

/** Giving either again finishes one that was cut off. `changed` has the agents' names. */
export const FreezeOwner = {
  subject: 'registry.v1.owner.freeze',
  askedBy: ['ingress'],
  request: change.extend({ owner: z.string() }),
  reply: z.object({ changed: z.array(z.string()) }),
  timeoutMs: FREEZING_TIMEOUT_MS,
} satisfies Contract;

/** `partner` is the DID of an agent, or of an owner elsewhere. `changed` has connections' ids. */
export const FreezePartner = {
  subject: 'policy.v1.partner.freeze',
  askedBy: ['ingress'],
  request: change.extend({ partner: z.string() }),
  reply: FreezeOwner.reply,
  timeoutMs: FREEZING_TIMEOUT_MS,
} satisfies Contract;

/** By name. */
export const ListFrozenOwners = {
  subject: 'registry.v1.freeze.list',
  askedBy: ['ingress'],
  request: z.object({}),
  reply: z.array(z.string()),
} satisfies Contract;

/** By DID. */
export const ListFrozenPartners = {
  ...ListFrozenOwners,
  subject: 'policy.v1.freeze.list',
} satisfies Contract;
