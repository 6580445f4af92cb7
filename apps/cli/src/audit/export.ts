import { stat } from 'node:fs/promises';
import { ErrorBody, ROUTES } from '@handfast/admin-api';
import { type ErrorCode, HandfastError } from '@handfast/errors';
import { linesOf, parseKey, readCheckpoint } from '@handfast/evidence';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { download } from '../admin/exchange.ts';
import { printResult } from '../output/print.ts';
import { Progress } from '../output/progress.ts';
import { shellWord, UsageError } from '../usage.ts';
import { writeArpChain } from './arp-chain.ts';
import { cannot, readHeader, readNote } from './files.ts';
import { countOf, type RangeOptions } from './options.ts';
import { writeWhole } from './whole-file.ts';

export interface ExportOptions extends RangeOptions {
  out: string;
  connection?: string;
  since?: string;
  format?: 'handfast' | 'arp';
}

const LINE_FEED = Buffer.from('\n');
const startsWith = (line: Buffer, text: string): boolean =>
  line.toString('latin1', 0, text.length) === text;

/** Passes an export on, counting its records, and fails unless all of them came. */
export async function* counted(
  chunks: AsyncIterable<Buffer>,
  records: number,
): AsyncGenerator<Buffer> {
  const progress = new Progress('Exporting', records);
  let seen = 0;
  try {
    for await (const lines of linesOf(chunks)) {
      const failure = lines.find((line) => startsWith(line, '{"error":'));
      if (failure) {
        const { code, message } = ErrorBody.parse(JSON.parse(failure.toString())).error;
        throw new HandfastError(code as ErrorCode, message);
      }
      const count = lines.filter((line) => startsWith(line, '{"index":')).length;
      progress.advance(count);
      seen += count;
      yield Buffer.concat(lines.flatMap((line) => [line, LINE_FEED]));
    }
  } finally {
    progress.end();
  }
  if (seen !== records)
    throw new HandfastError('unavailable', `The gateway sent ${seen} of ${records} records.`);
}

async function isArchive(path: string): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return false;
  return (await readHeader(path).catch(() => undefined))?.archive !== undefined;
}

export async function exportRecords(options: ExportOptions, command: Command): Promise<void> {
  const { out, connection, from, until, format } = options;
  if (format === 'arp' && connection === undefined)
    throw new UsageError('An ARP audit chain is that of one connection. Add --connection.');
  const since =
    options.since === undefined
      ? undefined
      : readCheckpoint(await readNote(options.since), `The file ${options.since}`).size;

  // An archive may be the only copy of its records.
  if (await isArchive(out)) throw new UsageError(`${out} is an archive. Name another file.`);

  const result = await writeWhole(out, { mayReplace: true }, async ({ append }) => {
    const { id, records } = await call('closeExport', { connection, from, until });
    const chunks = counted(download(ROUTES.readExport, { id, since }), records);
    if (format === 'arp') {
      const key = parseKey((await call('showLedgerKey', {})).key);
      return { id, records: await writeArpChain(chunks, key, append) };
    }
    for await (const chunk of chunks) await append(chunk);
    return { id, records };
  }).catch(cannot('written', out));

  const how = format === 'arp' ? '--format arp' : '--key "$(handfast audit key)"';
  const start = format === 'arp' ? undefined : (await readHeader(out))?.start;
  await printResult(command, { file: out, ...result, start }, ({ records }) => [
    ...(start ? [`The ledger begins at record ${start}. Earlier ones are in its archives.`] : []),
    `Wrote ${countOf(records, 'record')} to ${out}. To check them:`,
    `  handfast audit verify ${shellWord(out)} ${how}`,
  ]);
}
