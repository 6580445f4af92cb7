import { createHash } from 'node:crypto';
import { open, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { ROUTES } from '@handfast/admin-api';
import { type Archive, CommitArchive } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { parseKey, toBase64, verifyPart } from '@handfast/evidence';
import type { Command } from 'commander';
import { call, type Output } from '../admin/client.ts';
import { download } from '../admin/exchange.ts';
import { printResult } from '../output/print.ts';
import { Progress } from '../output/progress.ts';
import { formatTime } from '../output/text.ts';
import { UsageError } from '../usage.ts';
import { counted } from './export.ts';
import { cannot, chunksOf, readHeader } from './files.ts';
import { countOf } from './options.ts';
import { removePartials, writeWhole } from './whole-file.ts';

export interface ArchiveOptions {
  before: string;
  out: string;
  withInputs?: true;
}

interface Report {
  /** Null if no record could be archived. */
  archive: Archive | null;
  stoppedBy: string | null;
  removed: Omit<Output<'removeArchived'>, 'next_cursor'>;
}

/** What the gateway must be told of a file before it lets the records go. */
interface Verified {
  id: string;
  sha256: string;
  root: string;
}

async function flush(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

/** Reads the file back. Its records must be the ledger's, with none missing. */
async function verify(path: string): Promise<Verified> {
  const key = parseKey((await call('showLedgerKey', {})).key);
  const hash = createHash('sha256');
  async function* hashing(): AsyncGenerator<Buffer> {
    for await (const chunk of chunksOf(path, 'Verifying')) {
      hash.update(chunk);
      yield chunk;
    }
  }
  let id = '';
  const { verification, handover } = await verifyPart(hashing(), {
    key,
    visitor: { record: (record) => ({ id } = record) },
  });
  if (handover) return { id, sha256: hash.digest('hex'), root: toBase64(handover.root) };
  const fault = verification.valid
    ? 'It is not an archive.'
    : `Line ${verification.line}: ${verification.error}`;
  throw new HandfastError(
    'evidence_invalid',
    `${path} is not valid, so nothing was removed. ${fault}`,
  );
}

/** The file gets its name only once it is whole and verified, and never takes another's. */
function write(out: string, { id, records }: Output<'closeExport'>): Promise<Verified> {
  return writeWhole(out, { mayReplace: false }, async (draft) => {
    for await (const chunk of counted(download(ROUTES.readExport, { id }), records))
      await draft.append(chunk);
    return verify(await draft.flush());
  });
}

async function commit(out: string, verified: Verified): Promise<Archive> {
  await flush(out).catch(cannot('written', out));
  await flush(dirname(out)).catch(cannot('written', out));
  return call('commitArchive', { ...verified, file: basename(out) }).catch((error: unknown) => {
    if (!hasCode(error, 'version_conflict', 'legal_hold')) throw error;
    throw new HandfastError(
      error.code,
      `${error.message} The gateway has not taken ${out} for an archive.`,
    );
  });
}

/** A file that exists is never written over. It may be that of a run which was cut off. */
async function resume({ out, before, withInputs }: ArchiveOptions): Promise<Archive> {
  const { archive, scope } = ((await stat(out)).isFile() && (await readHeader(out))) || {};
  if (!archive) throw new UsageError(`${out} exists, and is not an archive. Name a new file.`);
  if ((withInputs && !archive.inputs) || (scope?.until ?? '') > before)
    throw new UsageError(`${out} is an archive that was made with other options. Name a new file.`);
  return commit(out, await verify(out));
}

/** It also takes what earlier runs have left. */
async function removeArchived(records: number): Promise<Report['removed']> {
  const removed = { records: 0, events: 0, kept: 0 };
  const ofRecords = new Progress('Removing records', records, { inLogs: true });
  // Events take most of the time, and only the end shows how many there were.
  const ofEvents = new Progress('Removing events', undefined, { inLogs: true });
  try {
    let cursor: string | undefined;
    do {
      const batch = await call('removeArchived', { cursor });
      for (const count of ['records', 'events', 'kept'] as const) removed[count] += batch[count];
      if (batch.records > 0) ofRecords.advance(batch.records);
      else ofEvents.advance(batch.events);
      cursor = batch.next_cursor ?? undefined;
    } while (cursor !== undefined);
    return removed;
  } catch (error) {
    if (!(error instanceof HandfastError)) throw error;
    const message = `${error.message} Nothing is lost. Run the same command again to finish the removal.`;
    throw new HandfastError(error.code, message);
  } finally {
    ofRecords.end();
    ofEvents.end();
  }
}

function describeReport({ archive, stoppedBy, removed }: Report, out: string): string[] {
  const what = ({ start, end, until, inputs }: Archive): string =>
    `${out} holds records ${start} to ${end - 1}, from before ${formatTime(until)}, ${inputs ? 'with' : 'without'} inputs. Keep copies: the gateway has none.`;
  return [
    archive ? what(archive) : 'No record can be archived, so no file was written.',
    ...(stoppedBy ? [`It stops short. ${stoppedBy}`] : []),
    `Removed ${countOf(removed.records, 'record')} and ${countOf(removed.events, 'event')} from the database.`,
    ...(removed.kept > 0
      ? [
          `Kept for a later run, since they are in use or held: the events of ${countOf(removed.kept, 'call')}.`,
        ]
      : []),
  ];
}

export async function archiveRecords(options: ArchiveOptions, command: Command): Promise<void> {
  const { out, before, withInputs: inputs = false } = options;
  if (!CommitArchive.request.shape.file.safeParse(basename(out)).success)
    throw new UsageError('The name of the file must be 1 to 255 characters that can be printed.');

  // A run that only resumes writes nothing, and must still clear up after the one before.
  await removePartials(out).catch(cannot('written', out));
  const isResumed = (await stat(out).catch(() => undefined)) !== undefined;
  const closed = isResumed ? undefined : await call('closeArchive', { before, inputs });
  let archive = isResumed ? await resume(options) : null;
  if (closed?.export)
    archive = await commit(out, await write(out, closed.export).catch(cannot('written', out)));

  const removed = await removeArchived(archive?.left ?? 0);
  const report = {
    archive: archive && { ...archive, left: 0 },
    stoppedBy: closed?.stoppedBy ?? null,
    removed,
  };
  await printResult(command, { ...report, resumed: isResumed }, () => [
    ...(isResumed
      ? [
          `${out} was there already, so this only finished its run. For a new archive, name a new file.`,
        ]
      : []),
    ...describeReport(report, out),
  ]);
}
