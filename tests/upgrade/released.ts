import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { cacheDirectory, fillOnce } from '@handfast/local-servers';
import { ROOT } from '../support/command.ts';
import { execute } from '../support/programs.ts';

/** The commit of each release. */
const COMMITS = { '0.1.0': 'c2b03d4234170702e13ac946b6273856aded4cd9' };

type Version = keyof typeof COMMITS;

/** For `describe.skipIf`. Many CI systems make shallow clones, which nothing here can deepen. */
export function lacksHistoryOf(version: Version): boolean {
  const commit = COMMITS[version];
  if (spawnSync('git', ['cat-file', '-e', commit], { cwd: ROOT }).status === 0) return false;
  const problem = `The upgrade's test builds ${version} from commit ${commit}, which this checkout lacks. Use a clone with its history, or run \`git fetch --unshallow\`.`;
  // The console of a file that does not fail is not shown.
  process.stderr.write(`Skipped. ${problem}\n`);
  return true;
}

/** A release's own command, built once with the libraries that its lock file names. */
export async function commandOf(version: Version): Promise<string> {
  const folder = join(cacheDirectory(), 'releases', COMMITS[version]);
  await fillOnce(folder, async () => {
    // What `npm run` sets would lead the inner npm back to this checkout.
    const settings = Object.entries(process.env).filter(
      ([name]) => !/^npm_(package_|config_local_prefix)|^NODE_ENV$/.test(name),
    );
    const inside = { cwd: folder, env: Object.fromEntries(settings) };
    const tar = join(folder, 'source.tar');
    await execute('git', ['archive', '--output', tar, COMMITS[version]], { cwd: ROOT });
    await execute('tar', ['-xf', tar], inside);
    await execute('npm', ['run', 'build'], inside);
    await execute('npm', ['prune', '--omit=dev', '--ignore-scripts', '--no-audit'], inside);
  });
  return join(folder, 'bin/handfast.js');
}
