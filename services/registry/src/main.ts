import { busService, type Service } from '@handfast/service';
import { DiscoveryModule } from './discovery/discovery.module.ts';
import { GrantsModule } from './grants/grants.module.ts';
import { InventoryModule } from './inventory/inventory.module.ts';
import { LifecycleModule } from './lifecycle/lifecycle.module.ts';
import { migrations } from './migrations.ts';
import { PublicationsModule } from './publications/publications.module.ts';
import { RegistrationsModule } from './registrations/registrations.module.ts';
import { Settings } from './settings.ts';

export const service: Service = busService({
  name: 'registry',
  settings: Settings,
  migrations,
  modules: [
    RegistrationsModule,
    PublicationsModule,
    GrantsModule,
    DiscoveryModule,
    LifecycleModule,
    InventoryModule,
  ],
});
