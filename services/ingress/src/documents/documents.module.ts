import { Module } from '@nestjs/common';
import { CallersModule } from '../callers/callers.module.ts';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { DocumentsController } from './documents.controller.ts';
import { GatewayKeysController } from './gateway-keys.controller.ts';

@Module({
  imports: [CallersModule, IdentitiesModule],
  controllers: [DocumentsController, GatewayKeysController],
})
export class DocumentsModule {}
