import { Publication, RegistrationStatus } from '@handfast/arpa';
import { z } from 'zod';
import type { EventOf } from './event.ts';

const registered = { agentId: z.string(), did: z.string() };

export const REGISTRY_EVENTS = {
  AgentRegistered: z.object({ ...registered, name: z.string(), controller: z.string() }),
  CardPublished: z.object({ ...registered, description: z.string(), publication: Publication }),
  AgentStatusChanged: z.object({ ...registered, from: RegistrationStatus, to: RegistrationStatus }),
};

export type RegistryEvent = EventOf<typeof REGISTRY_EVENTS>;
