import { busService, type Service } from '@handfast/service';
import { AgentsModule } from './agents/agents.module.ts';
import { ApiKeysModule } from './api-keys/api-keys.module.ts';
import { DocumentsModule } from './documents/documents.module.ts';
import { GatewayModule } from './gateway/gateway.module.ts';
import { checkKeys } from './gateway/startup-check.ts';
import { KeysModule } from './keys/keys.module.ts';
import { KmsModule } from './kms/kms.module.ts';
import { MasterKeyModule } from './master-key/master-key.module.ts';
import { migrations } from './migrations.ts';
import { PeersModule } from './peers/peers.module.ts';
import { ResolutionModule } from './resolution/resolution.module.ts';
import { Settings } from './settings.ts';
import { SignInModule } from './sign-in/sign-in.module.ts';
import { SigningModule } from './signing/signing.module.ts';

export const service: Service = busService({
  name: 'identity',
  settings: Settings,
  migrations,
  checkKeys,
  modules: [
    KmsModule,
    MasterKeyModule,
    KeysModule,
    GatewayModule,
    AgentsModule,
    ApiKeysModule,
    ResolutionModule,
    SigningModule,
    DocumentsModule,
    PeersModule,
    SignInModule,
  ],
});
