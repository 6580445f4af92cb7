import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module.ts';
import { GatewayModule } from '../gateway/gateway.module.ts';
import { ResolutionModule } from '../resolution/resolution.module.ts';
import { SigningModule } from '../signing/signing.module.ts';
import { DocumentsController } from './documents.controller.ts';

@Module({
  imports: [AgentsModule, GatewayModule, ResolutionModule, SigningModule],
  controllers: [DocumentsController],
})
export class DocumentsModule {}
