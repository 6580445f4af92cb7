import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module.ts';
import { GatewayModule } from '../gateway/gateway.module.ts';
import { KeysModule } from '../keys/keys.module.ts';
import { ResolutionModule } from '../resolution/resolution.module.ts';
import { SigningModule } from '../signing/signing.module.ts';
import { DocumentsController } from './documents.controller.ts';
import { OtherCards } from './other-cards.ts';

@Module({
  imports: [AgentsModule, GatewayModule, KeysModule, ResolutionModule, SigningModule],
  controllers: [DocumentsController],
  providers: [OtherCards],
})
export class DocumentsModule {}
