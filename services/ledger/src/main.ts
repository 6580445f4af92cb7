import { busService, followerOf, type Service } from '@handfast/service';
import { migrations } from './migrations.ts';
import { RecordsController } from './records/records.controller.ts';
import { Sequencer } from './records/sequencer.ts';

export const service: Service = busService({
  name: 'ledger',
  migrations,
  controllers: [RecordsController],
  providers: followerOf(Sequencer),
});
