import type { Feature } from '../feature.ts';
import { ConnectionsController } from './connections.controller.ts';
import { PairController } from './pair.controller.ts';

export const connections: Feature = {
  public: [PairController],
  admin: [ConnectionsController],
};
