import { busService, eventLogModule, followerOf, type Service } from '@handfast/service';
import { migrations } from './migrations.ts';
import { HostedIdentities } from './publications/hosted-identities.ts';
import { PublicationsController } from './publications/publications.controller.ts';
import { RemotePartiesController } from './registrations/remote-parties.controller.ts';
import { RegistrationsController } from './registrations/registrations.controller.ts';
import { registrationsProjection } from './registrations/registrations.projection.ts';
import { Registrations } from './registrations/registrations.ts';
import { Settings } from './settings.ts';

export const service: Service = busService({
  name: 'registry',
  settings: Settings,
  migrations,
  imports: [eventLogModule('registry', [registrationsProjection])],
  controllers: [PublicationsController, RegistrationsController, RemotePartiesController],
  providers: [Registrations, ...followerOf(HostedIdentities)],
});
