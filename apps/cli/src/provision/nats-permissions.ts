import { inboxPrefixOf, presenceSubjectOf, subjectAt } from '@handfast/bus';
import * as contracts from '@handfast/contracts';

export interface Permissions {
  publish: string[];
  subscribe: string[];
}

const isContract = (value: unknown): value is contracts.Contract =>
  value instanceof Object && 'askedBy' in value;

/** The contracts that are exported as they are, and every member of each family. */
const CONTRACTS: contracts.Contract[] = [
  ...Object.values<unknown>(contracts).filter(isContract),
  ...contracts.BUS_SERVICES.flatMap((service) => [
    contracts.checkHealthOf(service),
    contracts.rebuildOf(service),
  ]),
  ...contracts.LOGS.flatMap((log) => [
    contracts.readLogOf(log),
    contracts.seekLogOf(log),
    contracts.rewrapLogOf(log),
  ]),
  ...contracts.CLIENT_LOGS.flatMap((log) => [
    contracts.findClientsIn(log),
    contracts.readClientsIn(log),
  ]),
  contracts.catchUpOf('registry'),
  contracts.catchUpOf('policy'),
  ...contracts.SECRET_KINDS.flatMap((kind) => [
    contracts.sealSecretOf(kind),
    contracts.openSecretOf(kind),
  ]),
  ...contracts.GatewayKeyPurpose.options.map(contracts.signAs),
];

/** The subjects of other services that this one sends requests on, and that it hears notices on. */
export function subjectsUsedBy(service: contracts.ServiceName): {
  requests: string[];
  notices: string[];
} {
  const mayAsk = ({ subject, askedBy }: contracts.Contract): boolean =>
    askedBy.includes(service) && !subject.startsWith(`${service}.`);
  const asked = CONTRACTS.filter(mayAsk).map(({ subject }) => subject);
  const logs = contracts.LOGS.filter((log) => log === service || mayAsk(contracts.readLogOf(log)));
  return {
    requests: asked.sort().flatMap((subject) => [subject, subjectAt(subject, '*')]),
    notices: [
      presenceSubjectOf('*'),
      ...logs.map(contracts.noticeSubjectOf),
      ...(service === 'tasks' ? [contracts.GATEWAY_KEY_CHANGED_SUBJECT] : []),
      ...(service === 'ingress' ? [contracts.TASKS_CHANGED_SUBJECT] : []),
    ],
  };
}

function relayingOf(log: contracts.LogName): string[] {
  const stream = contracts.tapStreamOf(log);
  const verbs = ['INFO', 'CREATE', 'DELETE', 'PURGE', 'MSG.GET'];
  return [contracts.tapSubjectsOf(log), ...verbs.map((verb) => `$JS.API.STREAM.${verb}.${stream}`)];
}

/** A service may answer under its own name, ask what the contracts let it, and relay its own log. */
export function permissionsOf(service: contracts.ServiceName): Permissions {
  const { requests, notices } = subjectsUsedBy(service);
  const own = `${service}.>`;
  const relaying = contracts.LOGS.filter((log) => log === service).flatMap(relayingOf);
  return {
    publish: [own, inboxPrefixOf('>'), ...requests, ...relaying],
    subscribe: [own, `${inboxPrefixOf(service)}.>`, ...notices],
  };
}

/** Reads the event streams through consumers of its own, and can change no stream. */
export const TAP_PERMISSIONS: Permissions = {
  publish: [
    '$JS.API.INFO',
    ...contracts.LOGS.map(contracts.tapStreamOf).flatMap((stream) => [
      `$JS.API.STREAM.INFO.${stream}`,
      `$JS.API.CONSUMER.CREATE.${stream}`,
      ...['CREATE', 'DURABLE.CREATE', 'INFO', 'MSG.NEXT', 'DELETE'].map(
        (verb) => `$JS.API.CONSUMER.${verb}.${stream}.>`,
      ),
      `$JS.ACK.${stream}.>`,
    ]),
  ],
  subscribe: ['handfast.events.>', `${inboxPrefixOf('tap')}.>`],
};
