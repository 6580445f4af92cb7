import { Halt } from '@handfast/service';
import { Module } from '@nestjs/common';
import { halt } from './halt.ts';
import { AlertsModule } from '../alerts/alerts.module.ts';
import { SealingController } from './sealing.controller.ts';
import { SealingWatch } from './sealing-watch.ts';

@Module({
  imports: [AlertsModule],
  controllers: [SealingController],
  providers: [halt, SealingWatch],
  exports: [Halt, SealingWatch],
})
export class SealingModule {}
