import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { randomUUID } from 'node:crypto';
import { run } from './command.ts';

/** Exports into a gateway's or a deployment's folder. The checks are told of no server. */
export async function exportOf(site: any, ...flags: string[]) {
  const file = join(site.data ?? site.folder, `${randomUUID()}.jsonl`);
  const { status, stderr } = await site.run('audit', 'export', '--out', file, ...flags);
  if (status !== 0) throw new Error(stderr);
  const { key } = await site.api('/v1/audit/key');
  return {
    file,
    key,
    text: () => readFile(file, 'utf8'),
    verify: (...more: string[]) => check('verify', file, key, ...more),
    replay: () => check('replay', file, key),
  };
}

export async function check(command: string, file: string, key: string, ...flags: string[]) {
  const { status, stdout } = await run(['audit', command, file, '--key', key, '--json', ...flags]);
  return { status, ...JSON.parse(stdout) };
}
