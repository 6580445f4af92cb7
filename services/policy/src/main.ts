import { CedarEngine } from '@handfast/cedar';
import { busService, eventLogModule, followerOf, type Service } from '@handfast/service';
import { Registrations, RegistrationsController } from './authority/registrations.ts';
import { ConnectionsController } from './connections/connections.controller.ts';
import { connectionsProjection } from './connections/connections.projection.ts';
import { PairingController } from './connections/pairing.controller.ts';
import { DecisionRecords } from './decisions/decision-records.ts';
import { DecisionsController } from './decisions/decisions.controller.ts';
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
    DecisionsController,
    PairingController,
    RegistrationsController,
  ],
  providers: [CedarEngine, DecisionRecords, Gate, Standings, ...followerOf(Registrations)],
});
