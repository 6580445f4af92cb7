import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { CallersModule } from '../callers/callers.module.ts';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { A2aErrors } from './a2a-errors.ts';
import { A2aController } from './a2a.controller.ts';
import { Calls } from './calls.ts';
import { Metrics } from './metrics.ts';
import { PassedHeaders } from './passed-headers.ts';
import { PeerCardController } from './peer-card.controller.ts';
import { PeerCards } from './peer-cards.ts';
import { RequiredExtensions } from './required-extensions.ts';
import { Streams } from './streams/streams.ts';

@Module({
  imports: [CallersModule, IdentitiesModule],
  controllers: [A2aController, PeerCardController],
  providers: [
    { provide: APP_FILTER, useClass: A2aErrors },
    Calls,
    Metrics,
    PassedHeaders,
    PeerCards,
    RequiredExtensions,
    Streams,
  ],
})
export class A2aModule {}
