import type { Feature } from '../feature.ts';
import { AgentKeysController } from './agent-keys.controller.ts';
import { PairController } from './pair.controller.ts';
import { PairingController } from './pairing.controller.ts';

export const connections: Feature = {
  public: [PairController],
  admin: [AgentKeysController, PairingController],
};
