import { busService, followerOf, type Service } from '@handfast/service';
import { ActivityController } from './activity/activity.controller.ts';
import { ExportsController } from './exports/exports.controller.ts';
import { migrations } from './migrations.ts';
import { RecordsController } from './records/records.controller.ts';
import { RecordsReplay } from './records/replay.ts';
import { Sequencer } from './records/sequencer.ts';
import { Origins } from './sealing/origins.ts';
import { Sealer } from './sealing/sealer.ts';
import { SealingController } from './sealing/sealing.controller.ts';
import { Settings } from './settings.ts';

export const service: Service = busService({
  name: 'ledger',
  settings: Settings,
  migrations,
  controllers: [ActivityController, ExportsController, RecordsController, SealingController],
  providers: [Origins, RecordsReplay, Sealer, ...followerOf(Sequencer)],
});
