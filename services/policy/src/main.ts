import { busService, eventLogModule, remoteClient, type Service } from '@handfast/service';
import { authority } from './authority/feature.ts';
import { decisions } from './decisions/feature.ts';
import { evidence } from './evidence/feature.ts';
import { guardrails } from './guardrails/feature.ts';
import { migrations } from './migrations.ts';
import { obligations } from './obligations/feature.ts';
import { pairing } from './pairing/feature.ts';
import { peers } from './peers/feature.ts';
import { scopes } from './scopes/feature.ts';
import { Settings } from './settings.ts';

const FEATURES = [authority, decisions, evidence, guardrails, obligations, pairing, peers, scopes];

export const service: Service = busService({
  name: 'policy',
  settings: Settings,
  migrations,
  imports: [
    eventLogModule(
      'policy',
      FEATURES.flatMap(({ projections = [] }) => projections),
    ),
  ],
  controllers: FEATURES.flatMap(({ controllers }) => controllers),
  providers: [remoteClient, ...FEATURES.flatMap(({ providers }) => providers)],
});
