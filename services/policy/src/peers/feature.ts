import { type Feature } from '../feature.ts';
import { AddPeerController } from './add-peer.controller.ts';
import { PeerConnections } from './peer-connections.ts';
import { PeerNames } from './peer-names.ts';
import { PeerRecords } from './peer-records.ts';
import { PeersController } from './peers.controller.ts';
import { RefusedKeysController } from './refused-keys.controller.ts';

export const peers: Feature = {
  controllers: [AddPeerController, PeersController, RefusedKeysController],
  providers: [PeerConnections, PeerNames, PeerRecords],
};
