import {
  GrantStatus,
  GrantTerms,
  Publication,
  RecognitionState,
  RegistrationStatus,
  TransitionDetails,
} from '@handfast/arpa';
import { z } from 'zod';
import type { EventOf } from './event.ts';

const registered = { agentId: z.string(), did: z.string() };

export const REGISTRY_EVENTS = {
  AgentRegistered: z.object({
    ...registered,
    name: z.string(),
    controller: z.string(),
    /** `active`, if left out. */
    status: RegistrationStatus.optional(),
    /** Whose recognition its records rest on. None for an agent under this gateway's own name. */
    domain: z.string().optional(),
    hosted: z.boolean().optional(),
  }),
  AgentStatusChanged: TransitionDetails.extend({
    ...registered,
    from: RegistrationStatus,
    to: RegistrationStatus,
  }),
  AgentTransferred: z.object({ ...registered, controller: z.string() }),
  CardPublished: z.object({
    ...registered,
    publication: Publication,
    requiredExtensions: z.array(z.string()).optional(),
    /** A further card of a hosted agent. Calls are decided on the one that the gateway serves. */
    supplementary: z.boolean().optional(),
  }),
  PublicationWithdrawn: z.object({ ...registered, publicationId: z.string(), slot: z.string() }),
  GrantIssued: z.object({
    terms: GrantTerms,
    digest: z.string(),
    /** The ids of its chain, from the principal's own grant down to itself. */
    path: z.array(z.string()),
    /** The principal's domain, unless that is this gateway. */
    domain: z.string().optional(),
  }),
  GrantStatusChanged: z.object({ id: z.string(), agentId: z.string(), to: GrantStatus }),
  RecognitionChanged: z.object({ domain: z.string(), recognition: RecognitionState }),
};

export type RegistryEvent = EventOf<typeof REGISTRY_EVENTS>;
