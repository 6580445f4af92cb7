import { Module } from '@nestjs/common';
import { CallersModule } from '../callers/callers.module.ts';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { DidcommController } from './didcomm.controller.ts';

@Module({ imports: [CallersModule, IdentitiesModule], controllers: [DidcommController] })
export class DidcommModule {}
