import { Follower } from '@handfast/event-log';
import { followerOf, Projects, RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { RegistrationsModule } from '../registrations/registrations.module.ts';
import { CardSignatures } from './card-signatures.ts';
import { HostedIdentities } from './hosted-identities.ts';
import { Observations } from './observations.ts';
import { publicationsProjection } from './publications.projection.ts';
import { PublishingController } from './publishing.controller.ts';
import { RemotePartiesController } from './remote-parties.controller.ts';
import { Watcher } from './watcher.ts';

@Module({
  imports: [RegistrationsModule, RemoteClientModule],
  controllers: [PublishingController, RemotePartiesController],
  providers: [CardSignatures, Observations, Watcher, ...followerOf(HostedIdentities)],
  exports: [Follower],
})
@Projects(publicationsProjection)
export class PublicationsModule {}
