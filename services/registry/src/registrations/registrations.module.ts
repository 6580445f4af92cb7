import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { Enforcement } from './enforcement.ts';
import { FrozenOwners, frozenOwnersProjection } from './frozen-owners.ts';
import { registrationsProjection } from './registrations.projection.ts';
import { Registrations } from './registrations.ts';

@Module({
  providers: [Enforcement, FrozenOwners, Registrations],
  exports: [Enforcement, FrozenOwners, Registrations],
})
@Projects(registrationsProjection, frozenOwnersProjection)
export class RegistrationsModule {}
