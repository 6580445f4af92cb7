import { Projects, Proofs } from '@handfast/service';
import { Module } from '@nestjs/common';
import { RegistrationsModule } from '../registrations/registrations.module.ts';
import { Catalogue } from './catalogue.ts';
import { FeedController } from './feed.controller.ts';
import { feedProjection } from './feed.projection.ts';
import { ListsController } from './lists.controller.ts';
import { RecordsController } from './records.controller.ts';
import { ResolutionController } from './resolution.controller.ts';
import { Timelines } from './timelines.ts';

@Module({
  imports: [RegistrationsModule],
  controllers: [FeedController, ListsController, RecordsController, ResolutionController],
  providers: [Catalogue, Proofs, Timelines],
})
@Projects(feedProjection)
export class DiscoveryModule {}
