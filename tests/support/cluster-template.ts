import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startPostgres } from '@handfast/local-servers';

const TEMPLATE = 'TEST_CLUSTER_TEMPLATE';

/** Vitest's global setup. Copying an empty cluster takes a tenth of the time of making one. */
export async function setup() {
  const folder = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  await (await startPostgres(folder)).stop();
  process.env[TEMPLATE] = join(folder, 'postgres');
  return () => rm(folder, { recursive: true, force: true });
}

/** Gives a data folder its empty cluster. Outside Vitest, the first start makes it. */
export async function copyCluster(folder: string) {
  const template = process.env[TEMPLATE];
  if (template) await promisify(execFile)('cp', ['-Rp', template, folder]);
}
