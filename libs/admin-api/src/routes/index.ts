import { AGENT_ROUTES } from './agents.ts';
import { AGREEMENT_ROUTES } from './agreements.ts';
import { API_KEY_ROUTES } from './api-keys.ts';
import { APPLY_ROUTES } from './apply.ts';
import { AUDIT_ROUTES } from './audit.ts';
import { AUTHORITY_ROUTES } from './authority.ts';
import { CHANNEL_ROUTES } from './channels.ts';
import { CONNECTION_ROUTES } from './connections.ts';
import { ERASURE_ROUTES } from './erasure.ts';
import { FREEZE_ROUTES } from './freezes.ts';
import { ISSUER_ROUTES } from './issuers.ts';
import { KEY_ROUTES } from './keys.ts';
import { OBSERVING_ROUTES } from './observing.ts';
import { PEER_ROUTES } from './peers.ts';
import { REGISTRY_ROUTES } from './registry.ts';
import { RULE_ROUTES } from './rules.ts';
import { RUNTIME_ROUTES } from './runtimes.ts';
import { SESSION_ROUTES } from './sessions.ts';
import { TASK_ROUTES } from './tasks.ts';
import { STATUS_ROUTES } from './status.ts';
import { TAP_ROUTES } from './taps.ts';
import { WITNESS_ROUTES } from './witnesses.ts';

export const ROUTES = {
  ...AGENT_ROUTES,
  ...AGREEMENT_ROUTES,
  ...API_KEY_ROUTES,
  ...APPLY_ROUTES,
  ...AUDIT_ROUTES,
  ...AUTHORITY_ROUTES,
  ...CHANNEL_ROUTES,
  ...CONNECTION_ROUTES,
  ...ERASURE_ROUTES,
  ...FREEZE_ROUTES,
  ...ISSUER_ROUTES,
  ...KEY_ROUTES,
  ...OBSERVING_ROUTES,
  ...PEER_ROUTES,
  ...REGISTRY_ROUTES,
  ...RULE_ROUTES,
  ...RUNTIME_ROUTES,
  ...SESSION_ROUTES,
  ...STATUS_ROUTES,
  ...TAP_ROUTES,
  ...TASK_ROUTES,
  ...WITNESS_ROUTES,
} as const;
