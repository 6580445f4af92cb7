import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CLOSING_TYPE, type LedgerRecord } from '@handfast/evidence';
import type { BenchCase } from '../case.ts';
import { runLoad } from '../load.ts';
import { type Sample, writeLongExport } from '../long-export.ts';
import { millisecondsOf } from '../repeat.ts';
import type { Sandbox } from '../sandbox.ts';
import { linesOf } from '../table.ts';
import { startAgent } from '../targets/direct.ts';
import { BIN, Gateway } from '../targets/gateway.ts';

/** It reads the message, so that Cedar has to run for every decision. */
const POLICY = 'permit (principal, action, resource) unless { context.call.text like "drop *" };';

/** Makes a command print its peak memory. `maxRSS` will not do: a child inherits its parent's. */
const REPORT_PEAK = `--import=data:text/javascript,${encodeURIComponent(`
  let peak = 0;
  setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20).unref();
  process.on('exit', () => console.log('peak', peak));`)}`;

interface Line {
  record?: LedgerRecord;
  salt?: string;
  content?: unknown;
  digest?: string;
  text?: string;
}

async function sampleOf(sandbox: Sandbox, file: string): Promise<Sample> {
  const { url } = await startAgent(sandbox);
  const gateway = await Gateway.start(sandbox);
  const target = await gateway.targetOf('handfast', url, [await gateway.pairEcho(url, POLICY)]);
  await runLoad(target, { connections: 64, seconds: 3 }, sandbox.signal);
  await sandbox.run([BIN, 'audit', 'export', '--out', file], gateway.env);

  const sample: Omit<Sample, 'closing'> = { records: [], inputs: new Map(), exhibits: new Map() };
  for (const line of (await readFile(file, 'utf8')).trimEnd().split('\n')) {
    const { record, salt, content, digest, text = '' } = JSON.parse(line) as Line;
    if (digest) sample.exhibits.set(digest, text);
    if (record?.type === CLOSING_TYPE) return { ...sample, closing: record };
    if (record?.kind === 'decision' || record?.kind === 'outcome') sample.records.push(record);
    if (record && salt)
      sample.inputs.set(record.source.position, { salt, body: JSON.stringify(content) });
  }
  throw new Error('The export has no closing record.');
}

/** `audit verify` and `audit replay`, start-up included. Either fails the run on any fault. */
export const evidence: BenchCase = async (sandbox, { quick }) => {
  const file = join(await sandbox.folder(), 'export.jsonl');
  const sample = await sampleOf(sandbox, file);
  const results = [];
  for (const records of quick ? [10_000, 100_000] : [100_000, 1_000_000]) {
    console.error(`Checking ${records} records`);
    await rm(file);
    const key = await writeLongExport(file, sample, records);
    for (const command of ['verify', 'replay']) {
      let printed = '';
      const ms = await millisecondsOf(async () => {
        printed = await sandbox.run([REPORT_PEAK, BIN, 'audit', command, file, '--key', key]);
      });
      const peakMb = Math.round(Number(/^peak (\d+)/m.exec(printed)?.[1]) / 1e6);
      const recordsPerSecond = Math.round((records / ms) * 1_000);
      results.push({ command, records, recordsPerSecond, peakMb });
    }
  }
  return { report: { results }, table: linesOf(results).join('\n') };
};
