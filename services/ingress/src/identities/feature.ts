import type { Feature } from '../feature.ts';
import { AgentsController } from './agents.controller.ts';
import { DocumentsController } from './documents.controller.ts';
import { GatewayKeysController } from './gateway-keys.controller.ts';
import { Identities } from './identities.ts';
import { References } from './references.ts';

export const identities: Feature = {
  public: [DocumentsController, GatewayKeysController],
  admin: [AgentsController],
  providers: [Identities, References],
};
