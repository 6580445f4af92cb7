import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { SealingModule } from '../sealing/sealing.module.ts';
import { Cosigner } from './cosigner.ts';
import { Exchanges } from './exchanges.ts';
import { LogsController } from './logs.controller.ts';
import { Partners } from './partners.ts';
import { SubmissionsController } from './submissions.controller.ts';
import { Submitter } from './submitter.ts';
import { Watcher } from './watcher.ts';
import { WitnessesController } from './witnesses.controller.ts';

@Module({
  imports: [RecordsModule, SealingModule, RemoteClientModule],
  controllers: [LogsController, SubmissionsController, WitnessesController],
  providers: [Cosigner, Exchanges, Partners, Submitter, Watcher],
})
export class WitnessingModule {}
