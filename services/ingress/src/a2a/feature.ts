import type { Feature } from '../feature.ts';
import { A2aController } from './a2a.controller.ts';
import { Calls } from './calls.ts';

export const a2a: Feature = {
  public: [A2aController],
  providers: [Calls],
};
