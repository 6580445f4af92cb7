import { egressProxyIn } from '@handfast/outbound';
import { type Environment, readSettings, type Service, warningsOf } from '@handfast/service';
import { z } from 'zod';
import type { Reporter } from './findings.ts';

const READ_BY_COMMANDS = ['HANDFAST_URL', 'HANDFAST_TOKEN', 'HANDFAST_DATA'];
const SECRETS = [
  'HANDFAST_MASTER_KEY',
  'HANDFAST_PREVIOUS_MASTER_KEY',
  'VAULT_TOKEN',
  'HANDFAST_ADMIN_TOKEN',
  'HANDFAST_OIDC_CLIENT_SECRET',
  'DATABASE_URL',
];

const namesOf = (services: Service[]): string[] =>
  services.flatMap(({ settings }) => Object.keys(settings.shape));

export function checkSettings(
  environment: Environment,
  services: Service[],
  allServices: Service[],
  report: Reporter,
): void {
  const known = [...READ_BY_COMMANDS, ...namesOf(allServices)];
  for (const name of Object.keys(environment).filter((given) => environment[given]?.trim())) {
    if (/^handfast_/i.test(name) && !known.includes(name)) {
      report.warn(`${name} is set, but nothing reads it. Check its spelling.`);
    } else if (SECRETS.includes(name) && !namesOf(services).includes(name)) {
      report.warn(`${name} is a secret that only other services need. Remove it here.`);
    }
  }
  // One schema, so that a setting which several services share is named once.
  const shapes = services.flatMap(({ settings }) => Object.entries(settings.shape));
  readSettings(z.object(Object.fromEntries(shapes)), environment);
  for (const { settings } of services) readSettings(settings, environment);
  egressProxyIn(environment);
  for (const warning of warningsOf(environment)) report.warn(warning);
  report.pass(`Valid for ${services.map(({ name }) => name).join(', ')}.`);
}
