import {
  GrantStatus,
  GrantTerms,
  Publication,
  RecognitionState,
  RegistrationStatus,
  TransitionDetails,
} from '@handfast/arpa';
import { z } from 'zod';
import { InventoryChange } from '../inventory.ts';
import type { EventDefinitions, EventOf } from './event.ts';

const registered = { agentId: z.string(), did: z.string() };

export const REGISTRY_EVENTS = {
  AgentRegistered: {
    data: z.object({
      ...registered,
      name: z.string(),
      controller: z.string(),
      /** `active`, if left out. */
      status: RegistrationStatus.optional(),
      /** Whose recognition its records rest on. None for an agent under this gateway's own name. */
      domain: z.string().optional(),
      hosted: z.boolean().optional(),
    }),
  },
  AgentStatusChanged: {
    data: TransitionDetails.extend({
      ...registered,
      from: RegistrationStatus,
      to: RegistrationStatus,
      /** Suspended only because `apply` no longer lists it. */
      pruned: z.literal(true).optional(),
      /** Suspended only because its owner is frozen. */
      frozen: z.literal(true).optional(),
    }),
  },
  AgentTransferred: { data: z.object({ ...registered, controller: z.string() }) },
  CardPublished: {
    data: z.object({
      ...registered,
      publication: Publication,
      requiredExtensions: z.array(z.string()).optional(),
      /** A further card of a hosted agent. Calls are decided on the one that the gateway serves. */
      supplementary: z.boolean().optional(),
    }),
  },
  PublicationWithdrawn: {
    data: z.object({ ...registered, publicationId: z.string(), slot: z.string() }),
  },
  GrantIssued: {
    data: z.object({
      terms: GrantTerms,
      digest: z.string(),
      /** The ids of its chain, from the principal's own grant down to itself. */
      path: z.array(z.string()),
      /** The principal's domain, unless that is this gateway. */
      domain: z.string().optional(),
    }),
  },
  GrantStatusChanged: { data: z.object({ id: z.string(), agentId: z.string(), to: GrantStatus }) },
  RecognitionChanged: { data: z.object({ domain: z.string(), recognition: RecognitionState }) },
  OwnerFrozen: { data: z.object({ owner: z.string() }) },
  OwnerUnfrozen: { data: z.object({ owner: z.string() }) },
  InventoryChanged: {
    data: InventoryChange.extend({ owner: z.string().nullable() }),
  },
} satisfies EventDefinitions;

export type RegistryEvent = EventOf<typeof REGISTRY_EVENTS>;
