import { z } from 'zod';
import { type Contract, Empty } from './contract.ts';
import { ALERT_EVENTS } from './events/alerts.ts';

/** Reports of one `occasion` for one agent, from any replicas, make one event. */
const occasion = z.string();

export const ReportChangedCard = {
  subject: 'policy.v1.alert.card-changed',
  askedBy: ['identity'],
  request: ALERT_EVENTS.RuntimeCardChanged.data.extend({ occasion }),
  reply: Empty,
} satisfies Contract;

export const ReportFailingRuntime = {
  subject: 'policy.v1.alert.runtime-failing',
  askedBy: ['tasks'],
  request: ALERT_EVENTS.RuntimeFailing.data.extend({ occasion }),
  reply: Empty,
} satisfies Contract;
