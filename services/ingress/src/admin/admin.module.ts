import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD } from '@nestjs/core';
import { AccessModule } from '../access/access.module.ts';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { AdminErrors } from './admin-errors.ts';
import { FORWARDERS } from './forwarders.ts';
import { RoleGuard } from './role-guard.ts';

/** Guards the whole admin listener, and serves the routes that only forward. */
@Module({
  imports: [AccessModule, IdentitiesModule],
  controllers: FORWARDERS,
  providers: [
    { provide: APP_FILTER, useClass: AdminErrors },
    { provide: APP_GUARD, useClass: RoleGuard },
  ],
})
export class AdminModule {}
