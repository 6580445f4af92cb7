import {
  busService,
  eventLogModule,
  remoteClient,
  runtimeClient,
  type Service,
} from '@handfast/service';
import { AgentsController } from './agents/agents.controller.ts';
import { agentsProjection } from './agents/agents.projection.ts';
import { Agents } from './agents/agents.ts';
import { Upstreams } from './agents/upstreams.ts';
import { ApiKeysController } from './api-keys/api-keys.controller.ts';
import { apiKeysProjection } from './api-keys/api-keys.projection.ts';
import { DocumentsController } from './documents/documents.controller.ts';
import { Addresses } from './gateway/addresses.ts';
import { checkKeys, StartupCheck } from './gateway/startup-check.ts';
import { AgentKeysController } from './keys/agent-keys.controller.ts';
import { gatewayKeyControllers } from './keys/gateway-keys.controller.ts';
import { KeysController } from './keys/keys.controller.ts';
import { Owners } from './keys/owners.ts';
import { Representations } from './keys/representations.ts';
import { secretControllers } from './keys/secrets.controller.ts';
import { Signers } from './keys/signers.ts';
import { Vault } from './keys/vault.ts';
import { migrations } from './migrations.ts';
import { AgentSignaturesController } from './peers/agent-signatures.controller.ts';
import { PeerCardsController } from './peers/peer-cards.controller.ts';
import { RemoteDocuments } from './resolution/remote-documents.ts';
import { Settings } from './settings.ts';

const identity = busService({
  name: 'identity',
  settings: Settings,
  migrations,
  imports: [eventLogModule('identity', [agentsProjection, apiKeysProjection])],
  controllers: [
    AgentKeysController,
    AgentsController,
    AgentSignaturesController,
    ApiKeysController,
    DocumentsController,
    KeysController,
    PeerCardsController,
    ...gatewayKeyControllers,
    ...secretControllers,
  ],
  providers: [
    Addresses,
    Agents,
    Owners,
    RemoteDocuments,
    Representations,
    Signers,
    StartupCheck,
    Upstreams,
    Vault,
    remoteClient,
    runtimeClient,
  ],
});

export const service: Service = { ...identity, checkKeys };
