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
import { LinksController } from './sign-in/links.controller.ts';
import { OidcController } from './sign-in/oidc.controller.ts';
import { SessionsController } from './sign-in/sessions.controller.ts';
import { sessionsProjection } from './sign-in/sessions.projection.ts';
import { Sessions } from './sign-in/sessions.ts';
import { Tickets } from './sign-in/tickets.ts';

const identity = busService({
  name: 'identity',
  settings: Settings,
  migrations,
  imports: [eventLogModule('identity', [agentsProjection, apiKeysProjection, sessionsProjection])],
  controllers: [
    AgentKeysController,
    AgentsController,
    AgentSignaturesController,
    ApiKeysController,
    DocumentsController,
    KeysController,
    LinksController,
    OidcController,
    PeerCardsController,
    SessionsController,
    ...gatewayKeyControllers,
    ...secretControllers,
  ],
  providers: [
    Addresses,
    Agents,
    Owners,
    RemoteDocuments,
    Representations,
    Sessions,
    Signers,
    StartupCheck,
    Tickets,
    Upstreams,
    Vault,
    remoteClient,
    runtimeClient,
  ],
});

export const service: Service = { ...identity, checkKeys };
