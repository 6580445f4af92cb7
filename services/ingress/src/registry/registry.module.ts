import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { RegistryController } from './registry.controller.ts';

@Module({ imports: [AccessModule, IdentitiesModule], controllers: [RegistryController] })
export class RegistryModule {}
