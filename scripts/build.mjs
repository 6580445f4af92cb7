// Builds dist/, and with --types the library's types too. It installs the tools when they are
// missing, so that `npm start` and `npm test` work alone in a fresh clone, and so does an install
// from a git URL. It repeats no step on the same sources, since such an install builds twice.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

const STEPS = {
  console: ['vite', 'build', 'apps/console'],
  bundle: ['rolldown', '-c'],
  ...(process.argv.includes('--types') && {
    types: ['rolldown', '-c', 'libs/sdk/rolldown.config.ts'],
  }),
};

/** Standard output is left to the script that follows, which may print JSON. */
function run([program, ...args]) {
  const { status, error } = spawnSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && !name.endsWith('.test.ts'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? sourcesIn(path) : path;
    });
}

function digestOfSources() {
  const files = [
    ...['apps', 'libs', 'services', 'scripts'].flatMap(sourcesIn),
    ...readdirSync('.').filter((name) => /\.(json|ts)$/.test(name)),
    // npm's record of the versions that are really installed.
    'node_modules/.package-lock.json',
  ];
  const hash = createHash('sha256');
  for (const file of files.filter(existsSync))
    hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

if (!existsSync('node_modules/rolldown')) {
  console.error('Installing the build tools. This can take a few minutes.');
  const flags = ['--ignore-scripts', '--include=dev', '--global=false', '--no-audit'];
  run(['npm', 'ci', ...flags, '--loglevel=error', '--prefix', process.cwd()]);
}

const digest = digestOfSources();
for (const [step, command] of Object.entries(STEPS)) {
  const stamp = `dist/.${step}.built`;
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) continue;
  rmSync(stamp, { force: true });
  run(command);
  writeFileSync(stamp, digest);
}
