import { Module } from '@nestjs/common';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { DocumentsController } from './documents.controller.ts';
import { GatewayKeysController } from './gateway-keys.controller.ts';

@Module({ imports: [IdentitiesModule], controllers: [DocumentsController, GatewayKeysController] })
export class DocumentsModule {}
