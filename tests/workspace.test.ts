import { spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ROOT } from './support/command.ts';

const under = (top) => readdirSync(join(ROOT, top)).map((name) => `${top}/${name}`);

function sourcesOf(workspace) {
  const root = join(ROOT, workspace, 'src');
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => ({ file, text: readFileSync(join(root, file), 'utf8') }));
}

// The log can change how it stores events only while nothing else knows.
it("leaves the event log's tables to the event log", () => {
  const table = '(events|contents|event_keys|log_head|follower)';
  const inSql = `\\b(from|join|into|update|using|table|on|references)\\s+(\\w+,\\s*)*${table}\\b`;
  const inKysely = `(From|Into|Table|Join|table)\\(\\[?('[^']*',\\s*)*'${table}\\b`;
  const names = new RegExp(`${inSql}|${inKysely}`);
  const offenders = ['apps', 'libs', 'services']
    .flatMap(under)
    .filter((workspace) => workspace !== 'libs/event-log')
    .flatMap((workspace) => sourcesOf(workspace).map((source) => ({ workspace, ...source })))
    .filter(({ file, text }) => !file.endsWith('.test.ts') && text.includes('kysely'))
    .filter(({ text }) => names.test(text.replace(/^\s*(\/\/|\/?\*|--).*/gm, '')));

  expect(offenders.map(({ workspace, file }) => `${workspace}/src/${file}`)).toEqual([]);
  const caught = ['from chosen, events', 'delete from\n contents', "selectFrom(['a', 'follower'])"];
  expect(caught.filter((text) => names.test(text))).toEqual(caught);
});

// Nx draws its graph from these lists, and would give a cached pass for one that is incomplete.
it.each(['apps', 'libs', 'services'].flatMap(under))(
  '%s lists the workspaces that it imports',
  (workspace) => {
    const manifest = readFileSync(join(ROOT, workspace, 'package.json'), 'utf8');
    const { name, dependencies, devDependencies } = JSON.parse(manifest);
    const imported = sourcesOf(workspace)
      .flatMap(({ text }) => text.match(/(?<=')@handfast\/[\w-]+/g) ?? [])
      .filter((other) => other !== name);

    expect(new Set(Object.keys({ ...dependencies, ...devDependencies }))).toEqual(
      new Set(imported),
    );
  },
);

describe.each(under('services'))('%s', (service) => {
  const sources = sourcesOf(service).filter(({ file }) => !file.includes('.test.'));
  const featureOf = (file) => (file.includes('/') ? [file.split('/')[0]] : []);

  it('has no circle of imports between its features', () => {
    let links = sources.flatMap(({ file, text }) =>
      (text.match(/(?<=from ')\.[^']+/g) ?? [])
        .map((path) => [...featureOf(file), ...featureOf(join(dirname(file), path))])
        .filter(([from, to]) => to && from !== to),
    );
    // What remains once every feature that imports nothing has been taken away lies on a circle.
    for (let before; before !== links.length;) {
      before = links.length;
      const importers = new Set(links.map(([from]) => from));
      links = links.filter(([, to]) => importers.has(to));
    }
    expect([...new Set(links.map((link) => link.join(' -> ')))]).toEqual([]);
  });

  it('names each of its tables in its README', () => {
    const readme = readFileSync(join(ROOT, service, 'README.md'), 'utf8');
    const named = (verb) =>
      sources.flatMap(({ text }) => text.match(new RegExp(`(?<=${verb} table )\\w+`, 'g')) ?? []);
    const tables = named('create').filter((table) => !named('drop').includes(table));
    expect(tables.filter((table) => !readme.includes(`\`${table}\``))).toEqual([]);
  });

  // Only a module that is listed there has its projections applied.
  it('lists in main.ts each module that projects', () => {
    const main = sources.find(({ file }) => file === 'main.ts').text;
    const projecting = sources.filter(({ text }) => text.includes('@Projects('));
    expect(projecting.filter(({ file }) => !main.includes(`'./${file}'`))).toEqual([]);
  });
});

it('has a linter that keeps services apart, from any depth', () => {
  const folder = mkdtempSync(join(tmpdir(), 'handfast-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(join(ROOT, '.oxlintrc.json'), join(folder, '.oxlintrc.json'));
  const refused = {
    'services/tasks/src/top.ts': '../../policy/src/main.ts',
    'services/tasks/src/push/deep.ts': '../../../policy/src/main.ts',
    'services/tasks/src/named.ts': '@handfast/policy-service',
    'services/tasks/src/through.ts': '@handfast/host',
    'apps/cli/src/named.ts': '@handfast/policy-service',
    'libs/arp/src/named.ts': '@handfast/policy-service',
    'libs/arp/src/impure.ts': 'node:fs',
  };
  const allowed = {
    'apps/host/src/named.ts': '@handfast/policy-service',
    'services/tasks/src/push/own.ts': '../tasks/task.ts',
  };
  for (const [file, source] of Object.entries({ ...refused, ...allowed })) {
    mkdirSync(join(folder, dirname(file)), { recursive: true });
    writeFileSync(join(folder, file), `export * from '${source}';\n`);
  }

  const oxlint = join(ROOT, 'node_modules/.bin/oxlint');
  const { stdout } = spawnSync(oxlint, ['--format=json'], { cwd: folder, encoding: 'utf8' });
  const files = JSON.parse(stdout).diagnostics.map(({ filename }) => filename);
  expect(files.toSorted()).toEqual(Object.keys(refused).toSorted());
});

it('has Nx take a change to a service as far as the product, and to no other service', () => {
  const { stdout } = spawnSync(
    join(ROOT, 'node_modules/.bin/nx'),
    ['show', 'projects', '--affected', '--files=services/ledger/src/main.ts', '--json'],
    { cwd: ROOT, encoding: 'utf8' },
  );
  expect(JSON.parse(stdout).toSorted()).toEqual([
    '@handfast/cli',
    '@handfast/host',
    '@handfast/ledger-service',
    'handfast',
  ]);
});
