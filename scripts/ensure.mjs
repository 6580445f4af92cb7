// Installs the build tools when they are missing, so that `npm start` and `npm test` work alone in
// a fresh clone, and so does an install from a git URL.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

if (!existsSync(join(root, 'node_modules', 'rolldown'))) {
  const flags = ['--ignore-scripts', '--include=dev', '--global=false', '--loglevel=error'];
  // Standard output is left to the script that follows, which may print JSON.
  const stdio = ['ignore', process.stderr, process.stderr];
  const { status } = spawnSync('npm', ['ci', ...flags, '--prefix', root], { stdio });
  process.exit(status ?? 1);
}
