import {
  busService,
  eventLogModule,
  followerOf,
  Proofs,
  remoteClient,
  type Service,
} from '@handfast/service';
import { Catalogue } from './discovery/catalogue.ts';
import { feedProjection } from './discovery/feed.projection.ts';
import { FeedController } from './discovery/feed.controller.ts';
import { ListsController } from './discovery/lists.controller.ts';
import { RecordsController } from './discovery/records.controller.ts';
import { ResolutionController } from './discovery/resolution.controller.ts';
import { Timelines } from './discovery/timelines.ts';
import { GrantsController } from './grants/grants.controller.ts';
import { grantsProjection } from './grants/grants.projection.ts';
import { RecognitionsController } from './grants/recognitions.controller.ts';
import { migrations } from './migrations.ts';
import { CardSignatures } from './publications/card-signatures.ts';
import { HostedIdentities } from './publications/hosted-identities.ts';
import { Observations } from './publications/observations.ts';
import { publicationsProjection } from './publications/publications.projection.ts';
import { PublishingController } from './publications/publishing.controller.ts';
import { Watcher } from './publications/watcher.ts';
import { Enforcement } from './registrations/enforcement.ts';
import { RegistrationsController } from './registrations/registrations.controller.ts';
import { registrationsProjection } from './registrations/registrations.projection.ts';
import { Registrations } from './registrations/registrations.ts';
import { RemotePartiesController } from './registrations/remote-parties.controller.ts';
import { Settings } from './settings.ts';

const PROJECTIONS = [
  registrationsProjection,
  publicationsProjection,
  grantsProjection,
  feedProjection,
];

export const service: Service = busService({
  name: 'registry',
  settings: Settings,
  migrations,
  imports: [eventLogModule('registry', PROJECTIONS)],
  controllers: [
    FeedController,
    GrantsController,
    ListsController,
    PublishingController,
    RecognitionsController,
    RecordsController,
    RegistrationsController,
    RemotePartiesController,
    ResolutionController,
  ],
  providers: [
    CardSignatures,
    Catalogue,
    Enforcement,
    Observations,
    Proofs,
    Registrations,
    Timelines,
    Watcher,
    remoteClient,
    ...followerOf(HostedIdentities),
  ],
});
