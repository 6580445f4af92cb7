import { Module } from '@nestjs/common';
import { PublicationsModule } from '../publications/publications.module.ts';
import { RegistrationsModule } from '../registrations/registrations.module.ts';
import { LifecycleController } from './lifecycle.controller.ts';

@Module({
  imports: [PublicationsModule, RegistrationsModule],
  controllers: [LifecycleController],
})
export class LifecycleModule {}
