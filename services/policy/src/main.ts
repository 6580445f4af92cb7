import { busService, type Service } from '@handfast/service';
import { AgreementsModule } from './agreements/agreements.module.ts';
import { AlertsModule } from './alerts/alerts.module.ts';
import { ArchiveModule } from './archive/archive.module.ts';
import { AuthorityModule } from './authority/authority.module.ts';
import { ChannelsModule } from './channels/channels.module.ts';
import { ConnectionsModule } from './connections/connections.module.ts';
import { CredentialsModule } from './credentials/credentials.module.ts';
import { DecisionsModule } from './decisions/decisions.module.ts';
import { EngineModule } from './engine/engine.module.ts';
import { EvidenceModule } from './evidence/evidence.module.ts';
import { GuardrailsModule } from './guardrails/guardrails.module.ts';
import { IssuersModule } from './issuers/issuers.module.ts';
import { LifecycleModule } from './lifecycle/lifecycle.module.ts';
import { migrations } from './migrations.ts';
import { ObligationsModule } from './obligations/obligations.module.ts';
import { ObservingModule } from './observing/observing.module.ts';
import { OwnerKeysModule } from './owner-keys/owner-keys.module.ts';
import { PairingModule } from './pairing/pairing.module.ts';
import { PartnersModule } from './partners/partners.module.ts';
import { PeersModule } from './peers/peers.module.ts';
import { RecordsModule } from './records/records.module.ts';
import { RenewalModule } from './renewal/renewal.module.ts';
import { ScopesModule } from './scopes/scopes.module.ts';
import { SealingModule } from './sealing/sealing.module.ts';
import { Settings } from './settings.ts';
import { StandingsModule } from './standings/standings.module.ts';
import { TeamsModule } from './teams/teams.module.ts';

export const service: Service = busService({
  name: 'policy',
  settings: Settings,
  migrations,
  modules: [
    RecordsModule,
    AuthorityModule,
    ConnectionsModule,
    EngineModule,
    GuardrailsModule,
    StandingsModule,
    ObligationsModule,
    IssuersModule,
    CredentialsModule,
    SealingModule,
    DecisionsModule,
    EvidenceModule,
    ArchiveModule,
    PartnersModule,
    ScopesModule,
    PairingModule,
    LifecycleModule,
    RenewalModule,
    OwnerKeysModule,
    PeersModule,
    AgreementsModule,
    ObservingModule,
    TeamsModule,
    AlertsModule,
    ChannelsModule,
  ],
});
