import * as contracts from '@handfast/contracts';
import { SERVICE_NAMES } from '@handfast/host';
import { expect, it } from 'vitest';
import { permissionsOf } from './nats-permissions.ts';

const allowedToPublish = (subject) =>
  SERVICE_NAMES.filter((name) => permissionsOf(name).publish.includes(subject));

it.each([
  ['identity.v1.checkpoint.sign', ['ledger']],
  ['identity.v1.statement.sign', ['tasks']],
  ['identity.v1.receipt.sign', ['registry', 'policy']],
  ['identity.v1.bearer.open', ['policy']],
  ['identity.v1.push.open', ['tasks']],
  ['policy.v1.log.read', ['ledger', 'ingress']],
  ['tasks.v1.projection.rebuild', ['ingress']],
  [contracts.ConnectPeer.subject, []],
])('lets %s be asked by %j alone', (subject, services) => {
  expect(allowedToPublish(subject)).toEqual(services);
});

it('lets no service ask by a wildcard', () => {
  const subjects = SERVICE_NAMES.flatMap((name) => permissionsOf(name).publish);
  expect(subjects.filter((subject) => subject.startsWith('*'))).toEqual([]);
});
