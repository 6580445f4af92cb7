import { CedarEngine } from '@handfast/cedar';
import { busService, eventLogModule, followerOf, type Service } from '@handfast/service';
import { Registrations, RegistrationsController } from './authority/registrations.ts';
import { ConnectionsController } from './connections/connections.controller.ts';
import { connectionsProjection } from './connections/connections.projection.ts';
import { PairingController } from './connections/pairing.controller.ts';
import { DecisionRecords } from './decisions/decision-records.ts';
import { AccessController } from './decisions/access.controller.ts';
import { CallsController } from './decisions/calls.controller.ts';
import { ExplainController } from './decisions/explain.controller.ts';
import { Repeats } from './decisions/repeats.ts';
import { Gate } from './decisions/gate.ts';
import { Standings } from './decisions/standings.ts';
import { migrations } from './migrations.ts';
import { Settings } from './settings.ts';

export const service: Service = busService({
  name: 'policy',
  settings: Settings,
  migrations,
  imports: [eventLogModule('policy', [connectionsProjection])],
  controllers: [
    ConnectionsController,
    AccessController,
    CallsController,
    ExplainController,
    PairingController,
    RegistrationsController,
  ],
  providers: [CedarEngine, DecisionRecords, Gate, Repeats, Standings, ...followerOf(Registrations)],
});
