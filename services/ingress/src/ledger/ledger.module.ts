import { Module } from '@nestjs/common';
import { CallersModule } from '../callers/callers.module.ts';
import { LedgerController } from './ledger.controller.ts';
import { WitnessController } from './witness.controller.ts';

@Module({ imports: [CallersModule], controllers: [LedgerController, WitnessController] })
export class LedgerModule {}
