import { CedarEngine } from '@handfast/cedar';
import {
  busService,
  eventLogModule,
  followerOf,
  remoteClient,
  type Service,
} from '@handfast/service';
import { Registrations, RegistrationsController } from './authority/registrations.ts';
import { connectionsProjection } from './connections/connections.projection.ts';
import { DecisionRecords } from './decisions/decision-records.ts';
import { AccessController } from './decisions/access.controller.ts';
import { CallsController } from './decisions/calls.controller.ts';
import { ExplainController } from './decisions/explain.controller.ts';
import { Repeats } from './decisions/repeats.ts';
import { Gate } from './decisions/gate.ts';
import { Standings } from './decisions/standings.ts';
import { migrations } from './migrations.ts';
import { pairing } from './pairing/feature.ts';
import { rules } from './rules.ts';
import { Settings } from './settings.ts';

export const service: Service = busService({
  name: 'policy',
  settings: Settings,
  migrations,
  imports: [eventLogModule('policy', [connectionsProjection, ...rules.projections])],
  controllers: [
    ...pairing.controllers,
    ...rules.controllers,
    AccessController,
    CallsController,
    ExplainController,
    RegistrationsController,
  ],
  providers: [
    CedarEngine,
    DecisionRecords,
    Gate,
    Repeats,
    Standings,
    remoteClient,
    ...pairing.providers,
    ...rules.providers,
    ...followerOf(Registrations),
  ],
});
