import { busService, type Service } from '@handfast/service';
import { ActivityModule } from './activity/activity.module.ts';
import { ArchivesModule } from './archives/archives.module.ts';
import { ExportsModule } from './exports/exports.module.ts';
import { migrations } from './migrations.ts';
import { RecordsModule } from './records/records.module.ts';
import { SealingModule } from './sealing/sealing.module.ts';
import { Settings } from './settings.ts';
import { WitnessingModule } from './witnessing/witnessing.module.ts';

export const service: Service = busService({
  name: 'ledger',
  settings: Settings,
  migrations,
  modules: [
    RecordsModule,
    SealingModule,
    ActivityModule,
    ExportsModule,
    ArchivesModule,
    WitnessingModule,
  ],
});
