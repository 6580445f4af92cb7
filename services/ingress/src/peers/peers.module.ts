import { Module } from '@nestjs/common';
import { PassedHeaders } from '../a2a/passed-headers.ts';
import { CallersModule } from '../callers/callers.module.ts';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { PeersController } from './peers.controller.ts';

@Module({
  imports: [CallersModule, IdentitiesModule],
  controllers: [PeersController],
  providers: [PassedHeaders],
})
export class PeersModule {}
