import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { librariesIn, ROOT, run } from './support/command.ts';
import { startGateway, temporaryFolder } from './support/gateway.ts';
import { exportsOf } from './surface/library.ts';
import { breachesSinceReleases } from './surface/releases.ts';

const INSTALL_TIMEOUT_MS = 300_000;

let folder: string;
let source: string;

async function sh(cwd: string, command: string, ...args: string[]) {
  // `npm test` describes this checkout in npm_* variables, which a nested npm would obey.
  const env = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name),
  );
  return (await promisify(execFile)(command, args, { cwd, env: Object.fromEntries(env) })).stdout;
}

beforeAll(async () => {
  folder = await temporaryFolder();
  source = join(folder, 'source');
  const files = await sh(ROOT, 'git', 'ls-files', '--cached', '--others', '--exclude-standard');
  const deleted = (await sh(ROOT, 'git', 'ls-files', '--deleted')).split('\n');
  for (const file of files.split('\n').filter((name) => !deleted.includes(name))) {
    await cp(join(ROOT, file), join(source, file));
  }
  if (!process.env.TEST_GIT_INSTALL) return;
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
  await sh(source, 'git', 'init');
  await sh(source, 'git', 'add', '.');
  await sh(source, 'git', ...author, 'commit', '-m', 'Test');
});
afterAll(() => rm(folder, { recursive: true, force: true }));

/** With this checkout's tools and bundle, so that only the library's types are left to build. */
async function tarball() {
  await cp(join(ROOT, 'dist'), join(source, 'dist'), { recursive: true });
  await symlink(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  const [{ filename }] = JSON.parse(await sh(source, 'npm', 'pack', '--json', '--silent'));
  return join(source, filename);
}

// An install from git fetches every build tool again, which takes minutes on two cores.
const SOURCES: [string, () => Promise<string>][] = [['a tarball', tarball]];
if (process.env.TEST_GIT_INSTALL) SOURCES.push(['a git URL', async () => `git+file://${source}`]);

describe.each(SOURCES)('installed from %s', (name, specOf) => {
  let prefix: string;
  beforeAll(async () => {
    prefix = join(folder, name);
    await mkdir(prefix);
    const flags = [
      '--global',
      '--install-links',
      '--prefer-offline',
      '--no-audit',
      '--prefix',
      prefix,
    ];
    await sh(prefix, 'npm', 'install', ...flags, await specOf());
  }, INSTALL_TIMEOUT_MS);

  it('runs the demo', async () => {
    const gateway = await startGateway({
      demo: true,
      bin: join(prefix, 'bin/handfast'),
      cwd: prefix,
    });
    await gateway.stop();
    expect(gateway.process.output.stdout).toMatch(/COMPLETED[^]*REJECTED[^]*AUTH_REQUIRED/);
  });
});

it('gives a typed library that loads no Nest', async () => {
  const project = join(folder, 'a tarball', 'lib');
  const program = `import { verifyArpAuditChain } from 'handfast';
      // @ts-expect-error
      const wrong = () => verifyArpAuditChain(1);
      console.log(verifyArpAuditChain('').valid);`;
  await writeFile(join(project, 'use.mjs'), program);
  await writeFile(join(project, 'use.mts'), program);

  const env = { NODE_DEBUG: 'esm' };
  const { stdout, stderr } = await run([], { bin: join(project, 'use.mjs'), env });
  expect(stdout).toBe('true\n');
  expect(librariesIn(stderr)).toContain('canonicalize');
  expect(librariesIn(stderr).join()).not.toContain('@nestjs');
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  await sh(
    project,
    tsc,
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    'use.mts',
  );
});

it("still offers each release's library", async () => {
  const installed = join(folder, 'a tarball', 'lib', 'node_modules', 'handfast');
  expect(breachesSinceReleases('library', await exportsOf(installed))).toEqual([]);
});

it('has the examples that the manual uses', async () => {
  const installed = join(folder, 'a tarball', 'lib', 'node_modules', 'handfast');
  const examples = (await sh(ROOT, 'git', 'ls-files', 'examples')).trim().split('\n');
  const missing = examples.filter((file) => !existsSync(join(installed, file)));
  // npm never packs this one.
  expect(missing).toEqual(['examples/fleet/.gitignore']);
});

it('lists what it bundles and installs in an SBOM', async () => {
  const installed = join(folder, 'a tarball', 'lib', 'node_modules', 'handfast');
  const read = async (path) => JSON.parse(await readFile(join(installed, path), 'utf8'));
  const { dependencies, devDependencies } = await read('package.json');
  const versions = { ...dependencies, ...devDependencies };
  const purls = (await read('dist/sbom.cdx.json')).components.map(({ purl }) => purl);
  const expected = ['fastify', '@nestjs/core', 'pg', 'undici', 'react', '@cedar-policy/cedar-wasm'];
  expect(purls).toEqual(
    expect.arrayContaining(
      expected.map((name) => `pkg:npm/${name.replace('@', '%40')}@${versions[name]}`),
    ),
  );
  expect(purls.filter((purl) => /vitest|typescript|playwright/.test(purl))).toEqual([]);
});
