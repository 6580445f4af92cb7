import { Module } from '@nestjs/common';
import { CallersModule } from '../callers/callers.module.ts';
import { LedgerController } from './ledger.controller.ts';

@Module({ imports: [CallersModule], controllers: [LedgerController] })
export class LedgerModule {}
