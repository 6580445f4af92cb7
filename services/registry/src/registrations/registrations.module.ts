import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { Enforcement } from './enforcement.ts';
import { registrationsProjection } from './registrations.projection.ts';
import { Registrations } from './registrations.ts';

@Module({
  providers: [Enforcement, Registrations],
  exports: [Enforcement, Registrations],
})
@Projects(registrationsProjection)
export class RegistrationsModule {}
