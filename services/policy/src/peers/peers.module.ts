import { Module } from '@nestjs/common';
import { AgreementsModule } from '../agreements/agreements.module.ts';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { ObservingModule } from '../observing/observing.module.ts';
import { RecordsModule } from '../records/records.module.ts';
import { StandingsModule } from '../standings/standings.module.ts';
import { AddPeerController } from './add-peer.controller.ts';
import { ListPeersController } from './list-peers.controller.ts';
import { PeerConnections } from './peer-connections.ts';
import { PeerNames } from './peer-names.ts';
import { PeerRecords } from './peer-records.ts';
import { PeerSecretsController } from './peer-secrets.controller.ts';
import { PeersController } from './peers.controller.ts';
import { RefusedKeysController } from './refused-keys.controller.ts';

@Module({
  imports: [AgreementsModule, ConnectionsModule, ObservingModule, RecordsModule, StandingsModule],
  controllers: [
    PeerSecretsController,
    AddPeerController,
    ListPeersController,
    PeersController,
    RefusedKeysController,
  ],
  providers: [PeerConnections, PeerNames, PeerRecords],
})
export class PeersModule {}
