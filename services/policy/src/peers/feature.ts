import { type Feature } from '../feature.ts';
import { AddPeerController } from './add-peer.controller.ts';
import { PeerConnections } from './peer-connections.ts';
import { PeerRecords } from './peer-records.ts';
import { PeersController } from './peers.controller.ts';

export const peers: Feature = {
  controllers: [AddPeerController, PeersController],
  providers: [PeerConnections, PeerRecords],
};
