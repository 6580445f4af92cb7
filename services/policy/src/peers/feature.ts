import type { Provider, Type } from '@nestjs/common';
import { AddPeerController } from './add-peer.controller.ts';
import { PeerConnections } from './peer-connections.ts';
import { PeerRecords } from './peer-records.ts';
import { PeersController } from './peers.controller.ts';

export const peers: { controllers: Type[]; providers: Provider[] } = {
  controllers: [AddPeerController, PeersController],
  providers: [PeerConnections, PeerRecords],
};
