import assert from 'node:assert/strict';
import { SERVICE_NAMES } from '@handfast/host';
import { type Service as WholeService, withBusSettings } from '@handfast/service';
import type { z } from 'zod';
import { entry, page } from './page.ts';
import { describedIn, membersIn, read, ROOT } from './source.ts';

type Service = Pick<WholeService, 'name' | 'settings'>;

/** Only the files of settings are loaded, since the whole services would take far longer. */
export function loadSettings(): Promise<Service[]> {
  return Promise.all(
    SERVICE_NAMES.map(async (name) => {
      const { Settings } = await import(`${ROOT}/services/${name}/src/settings.ts`);
      return { name, settings: name === 'ingress' ? Settings : withBusSettings(Settings) };
    }),
  );
}

interface Setting {
  name: string;
  schema: z.ZodType;
  readers: string[];
  isRequired: boolean;
}

function settingsOf(services: Service[]): Setting[] {
  const all = new Map<string, Setting>();
  for (const { name: reader, settings } of services) {
    const missing = settings.safeParse({}).error?.issues.map(({ path }) => path[0]) ?? [];
    for (const [name, schema] of Object.entries(settings.shape)) {
      const readers = [...(all.get(name)?.readers ?? []), reader];
      all.set(name, { name, schema, readers, isRequired: missing.includes(name) });
    }
  }
  return [...all.values()];
}

/** As a line of an env file. An empty list is no default worth showing. */
function termOf({ name, schema }: Setting): string {
  const { defaultValue = '' } = schema.def as { defaultValue?: string | number | boolean | [] };
  return `${name}=${String(defaultValue)}`.replace(/=$/, '');
}

/** Taken from what the setting says of a value that it refuses. Every port has the same. */
function boundsOf({ name, schema }: Setting): string[] {
  const expected = schema.safeParse('?').error?.issues[0].message ?? '';
  const most = /(?:at most|from \d+ to) (\w+)$/.exec(expected)?.[1];
  if (!most || name.endsWith('_PORT')) return [];
  return [`≤${most}`, ...(expected.startsWith('off') ? ['`off`'] : [])];
}

const others = (file: string, declaration: string): string[] =>
  describedIn(read(file), declaration).map(({ name, comment }) => entry(name, comment));

export function settingsPage(services: Service[], sources: string[]): string {
  const commented = sources.flatMap(membersIn).filter(({ comment }) => comment);
  function meaningOf(name: string): string {
    const [one, ...more] = commented.filter((member) => member.name === name);
    assert(
      one?.comment && more.length === 0,
      `Give ${name} one /** comment */, for the reference.`,
    );
    return one.comment;
  }
  function readersOf({ readers }: Setting): string {
    const rest = services.map(({ name }) => name).filter((name) => !readers.includes(name));
    if (rest.length > 1) return readers.join(', ');
    return ['all', ...rest].join(' but ');
  }
  const list = (settings: Setting[], { withReaders = false } = {}): string[] =>
    settings.map((one) => {
      const text = meaningOf(one.name) + (withReaders ? ` Read by ${readersOf(one)}.` : '');
      return entry(termOf(one), text, boundsOf(one));
    });

  const all = settingsOf(services);
  const required = all.filter(({ isRequired }) => isRequired);
  const readBy = (test: (readers: string[]) => boolean): Setting[] =>
    all.filter(({ isRequired, readers }) => !isRequired && test(readers));
  return page(
    'Settings',
    `Settings come from the environment, and an empty one counts as unset. A service names any that it
lacks or cannot read, and does not start. \`handfast doctor\` also finds misspelt names.`,
    `Each is shown with its default, and in brackets its maximum and whether it can be \`off\`. Write
durations as \`90s\`, \`2m\` or \`30d\` (a bare number is seconds), and sizes as \`512KiB\` or \`2GiB\`. An
allow-list holds \`loopback\`, \`private\` (which excludes link-local), addresses and CIDR ranges, with
commas or spaces between. Public addresses need no entry.`,
    `\`handfast up\` supplies the required settings, puts both listeners on loopback at its own ports, adds
\`loopback\` to both allow-lists, and logs at \`warn\` by default.`,
    '## Required',
    list(required, { withReaders: true }),
    '## Every service',
    [
      ...list(readBy(({ length }) => length === services.length)),
      ...others('libs/outbound/src/egress-proxy.ts', 'ProxySettings'),
    ],
    '## Several services',
    list(
      readBy(({ length }) => length > 1 && length < services.length),
      { withReaders: true },
    ),
    ...services.flatMap(({ name }) => [
      `## ${name[0].toUpperCase()}${name.slice(1)}`,
      list(readBy((readers) => readers.join() === name)),
    ]),
    '## Telemetry',
    'Nothing is pushed until an endpoint or an exporter is named.',
    others('libs/telemetry/src/exports.ts', 'TelemetrySettings'),
    '## Commands',
    others('apps/cli/src/admin/gateway.ts', 'CommandSettings'),
    `Commands that ask other hosts themselves, such as \`probe\`, also read the mirror suffix and the
remote allow-list, which for them defaults to \`loopback\`.`,
  );
}
