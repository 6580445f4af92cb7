import { a2a } from './a2a/feature.ts';
import { access } from './access/feature.ts';
import { FORWARDERS } from './admin/forwarders.ts';
import { audit } from './audit/feature.ts';
import { connections } from './connections/feature.ts';
import { didcomm } from './didcomm/feature.ts';
import type { Feature } from './feature.ts';
import { identities } from './identities/feature.ts';
import { operations } from './operations/feature.ts';
import { pages } from './pages/feature.ts';
import { peers } from './peers/feature.ts';
import { registry } from './registry/feature.ts';
import { runtimes } from './runtimes/feature.ts';

export const FEATURES: Feature[] = [
  a2a,
  access,
  audit,
  connections,
  didcomm,
  identities,
  operations,
  pages,
  peers,
  registry,
  runtimes,
  { admin: FORWARDERS },
];
