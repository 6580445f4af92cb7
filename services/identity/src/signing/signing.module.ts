import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module.ts';
import { GatewayModule } from '../gateway/gateway.module.ts';
import { KeysModule } from '../keys/keys.module.ts';
import { AgentKeysController } from './agent-keys.controller.ts';
import { AgentSignaturesController } from './agent-signatures.controller.ts';
import { HeldKeysController } from './held-keys.controller.ts';
import { KeysController } from './keys.controller.ts';
import { OwnerKeysController } from './owner-keys.controller.ts';
import { Representations } from './representations.ts';
import { Signers } from './signers.ts';

@Module({
  imports: [AgentsModule, GatewayModule, KeysModule],
  controllers: [
    HeldKeysController,
    AgentKeysController,
    AgentSignaturesController,
    KeysController,
    OwnerKeysController,
  ],
  providers: [Representations, Signers],
  exports: [Representations, Signers],
})
export class SigningModule {}
