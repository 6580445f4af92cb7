import { inboxPrefixOf, presenceSubjectOf, serviceOf, subjectAt } from '@handfast/bus';
import * as contracts from '@handfast/contracts';
import type { ServiceName } from '@handfast/host';

/** Filled in by the build, from scripts/contract-uses.ts. */
declare const CONTRACT_USES: Record<ServiceName, [name: string, argument: string][]>;

export interface Permissions {
  publish: string[];
  subscribe: string[];
}

const BUS_SUBJECT = new RegExp(`^(\\*|${contracts.BUS_SERVICES.join('|')})\\.v\\d+\\.`);

function valueOf(name: string, argument: string): unknown {
  const exported = (contracts as Record<string, unknown>)[name];
  try {
    return typeof exported === 'function' ? exported(argument) : exported;
  } catch {
    // A function that takes no name makes no subject.
    return undefined;
  }
}

/** The subjects of other services that this one sends requests on, and that it hears notices on. */
export function subjectsUsedBy(service: ServiceName): { requests: string[]; notices: string[] } {
  const values = CONTRACT_USES[service].map(([name, argument]) => valueOf(name, argument));
  const foreign = (subjects: unknown[]): string[] =>
    [...new Set(subjects)]
      .filter((subject) => typeof subject === 'string')
      .filter((subject) => BUS_SUBJECT.test(subject) && !subject.startsWith(`${service}.`))
      .sort();
  const asked = foreign(values.map((value) => (value as contracts.Contract | undefined)?.subject));
  return {
    requests: asked.flatMap((subject) => [subject, subjectAt(subject, '*')]),
    notices: foreign([...values, ...asked.map(serviceOf).map(presenceSubjectOf)]),
  };
}

function relayingOf(log: contracts.LogName): string[] {
  const stream = contracts.tapStreamOf(log);
  const verbs = ['INFO', 'CREATE', 'DELETE', 'MSG.GET'];
  return [contracts.tapSubjectsOf(log), ...verbs.map((verb) => `$JS.API.STREAM.${verb}.${stream}`)];
}

/** A service may answer under its own name, ask what its source asks, and relay its own log. */
export function permissionsOf(service: ServiceName): Permissions {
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
