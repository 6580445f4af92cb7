import { CedarEngine } from '@handfast/cedar';
import type { Feature } from '../feature.ts';
import { Possession } from '../possession/possession.ts';
import { AccessController } from './access.controller.ts';
import { CallsController } from './calls.controller.ts';
import { DecisionRecords } from './decision-records.ts';
import { ExplainController } from './explain.controller.ts';
import { Gate } from './gate.ts';
import { Repeats } from './repeats.ts';
import { SharesController } from './shares.controller.ts';
import { Standings } from './standings.ts';
import { Verdicts } from './verdicts.ts';

export const decisions: Feature = {
  controllers: [AccessController, CallsController, ExplainController, SharesController],
  providers: [CedarEngine, DecisionRecords, Gate, Possession, Repeats, Standings, Verdicts],
};
