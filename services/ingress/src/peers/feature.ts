import type { Feature } from '../feature.ts';
import { PeerCardController } from './peer-card.controller.ts';
import { PeersController } from './peers.controller.ts';
import { Peers } from './peers.ts';

export const peers: Feature = {
  public: [PeerCardController],
  admin: [PeersController],
  providers: [Peers],
};
