import { busService, type Service } from '@handfast/service';
import { AccessModule } from './access/access.module.ts';
import { ApprovalsModule } from './approvals/approvals.module.ts';
import { CallsModule } from './calls/calls.module.ts';
import { ContextsModule } from './contexts/contexts.module.ts';
import { DeliveryModule } from './delivery/delivery.module.ts';
import { DidcommModule } from './didcomm/didcomm.module.ts';
import { ListsModule } from './lists/lists.module.ts';
import { migrations } from './migrations.ts';
import { PeersModule } from './peers/peers.module.ts';
import { PushModule } from './push/push.module.ts';
import { ReadsModule } from './reads/reads.module.ts';
import { RetentionModule } from './retention/retention.module.ts';
import { RuntimesModule } from './runtimes/runtimes.module.ts';
import { Settings } from './settings.ts';
import { StreamsModule } from './streams/streams.module.ts';
import { TasksModule } from './tasks/tasks.module.ts';

export const service: Service = busService({
  name: 'tasks',
  settings: Settings,
  migrations,
  modules: [
    TasksModule,
    ReadsModule,
    AccessModule,
    DidcommModule,
    ContextsModule,
    RuntimesModule,
    PeersModule,
    DeliveryModule,
    ApprovalsModule,
    StreamsModule,
    PushModule,
    CallsModule,
    ListsModule,
    RetentionModule,
  ],
});
