import { Follower } from '@handfast/event-log';
import { followerOf } from '@handfast/service';
import { Module } from '@nestjs/common';
import { Clients } from './clients.ts';
import { RecordsController } from './records.controller.ts';
import { RecordsReplay } from './replay.ts';
import { Sequencer } from './sequencer.ts';

@Module({
  controllers: [RecordsController],
  providers: [Clients, RecordsReplay, ...followerOf(Sequencer)],
  exports: [Follower, Sequencer],
})
export class RecordsModule {}
