import { hasCode } from '@handfast/errors';
import type { Checkpoint, VerifierKey } from '../checkpoint.ts';
import { contentDigestOf, sha256 } from '../digests.ts';
import { invalid } from '../faults.ts';
import { leafHashOf } from '../merkle/hashes.ts';
import { Frontier, InclusionChecker } from '../merkle/proofs.ts';
import type { LedgerRecord } from '../record.ts';
import { testimoniesOf, type Testimony } from '../witness/witnessed.ts';
import { Completeness } from './completeness.ts';
import { Declarations } from './declarations.ts';
import {
  ERASURE_TYPE,
  Exhibit,
  exhibitsOf,
  type ExportHeader,
  type ExportScope,
  hasInputs,
  isWhole,
} from './format.ts';
import { membersOf, openHeader, parseHeader, REWRITTEN } from './header.ts';
import { linesOf } from './lines.ts';
import { MissingInputs } from './missing-inputs.ts';
import { parseRecordLine, type RecordLine } from './record-line.ts';

/** Is told of each thing once it is known to be genuine. The export as a whole may still fail. */
export interface ExportVisitor {
  exhibit?(exhibit: Exhibit): void;
  /** `content` is the JSON of a decision's inputs, unless they are gone. */
  record?(record: LedgerRecord, content: Buffer | undefined, index: number): void;
}

export interface VerifyOptions {
  key: VerifierKey;
  /** A checkpoint, already opened, that the export must extend. */
  since?: Checkpoint;
  /** Each must have cosigned this history, or the start of it. */
  witnesses?: VerifierKey[];
  visitor?: ExportVisitor;
}

export type Verification =
  | {
      valid: true;
      records: number;
      scope: ExportScope;
      checkpoint: string;
      witnessed?: Testimony[];
    }
  /** `records` counts those found genuine. `index` is that of the record on the bad line. */
  | { valid: false; records: number; error: string; line: number; index: number | null };

/** Checks the lines after the header. Each stands or falls by itself, so the first bad one is named. */
class Body {
  readonly completeness: Completeness;
  readonly missing = new MissingInputs();
  private readonly head: Checkpoint;
  private readonly inclusion: InclusionChecker;
  private readonly declarations: Declarations;
  private readonly frontier = new Frontier();
  private readonly exhibits = new Map<string, Exhibit['exhibit']>();
  private readonly unused = new Set<string>();
  private last: { record: LedgerRecord; hash: Buffer } | undefined;

  constructor(
    readonly header: ExportHeader,
    private readonly options: VerifyOptions,
  ) {
    this.head = openHeader(header, options.key, options.since);
    this.inclusion = new InclusionChecker(this.head);
    this.completeness = new Completeness(header.scope);
    this.declarations = new Declarations(options.key, header.keyChanges ?? [], {
      isWhole: isWhole(header.scope),
    });
  }

  addRecord({ index, proof, bytes, content }: RecordLine, line: number): void {
    this.completeness.expectIndex(index);
    const hash = leafHashOf(bytes);
    if (!this.inclusion.check(index, hash, proof)) {
      const or = isWhole(this.header.scope) ? '' : ', or the record before it is missing or moved';
      throw invalid(`Record ${index} is not the one that was sealed: it has been altered${or}.`);
    }
    const record = JSON.parse(bytes.toString()) as LedgerRecord;
    if (record.format !== 1)
      throw invalid(`Record ${index} has a newer format. Upgrade Handfast to read it.`);
    this.compareWithEarlier(hash);
    this.declarations.add(index, record, hash);

    for (const { exhibit, digest } of exhibitsOf(record)) {
      if (this.exhibits.get(digest) !== exhibit)
        throw invalid(`The ${exhibit} ${digest}, on which record ${index} rests, is missing.`);
      this.unused.delete(digest);
    }
    if (this.unused.size > 0) throw invalid(`An exhibit before record ${index} is not its own.`);

    if (content) {
      if (
        !hasInputs(record) ||
        contentDigestOf(content.salt, content.body) !== record.contentDigest
      )
        throw invalid(`The inputs of record ${index} have been altered.`);
    } else if (hasInputs(record)) this.missing.add(record.source.position, line);
    if (record.type === ERASURE_TYPE) this.missing.accountFor(record.data.positions as number[]);

    this.completeness.add(index, record, hash.toString('hex'));
    this.last = { record, hash };
    this.options.visitor?.record?.(record, content?.body, index);
  }

  addExhibit(exhibit: Exhibit): void {
    const { exhibit: kind, digest, text } = exhibit;
    if (sha256(text) !== digest) throw invalid(`The ${kind} ${digest} has been altered.`);
    if (this.exhibits.has(digest)) throw invalid(`The ${kind} ${digest} is repeated.`);
    this.exhibits.set(digest, kind);
    this.unused.add(digest);
    this.options.visitor?.exhibit?.(exhibit);
  }

  close(): void {
    this.completeness.close(this.head.size);
    if (this.unused.size > 0) throw invalid('An exhibit follows the closing record.');
  }

  /** Comes after `close`, when the last record is known to be the closing one. */
  testimonies(): Testimony[] | undefined {
    const { witnesses } = this.options;
    if (!witnesses?.length || !this.last) return undefined;
    const { record, hash } = this.last;
    return testimoniesOf(witnesses, this.header.checkpoint, record.data.witnessed, hash);
  }

  /** A whole export has every leaf, so it needs no proof to be held against an earlier root. */
  private compareWithEarlier(leafHash: Buffer): void {
    const { since } = this.options;
    if (!since || this.frontier.size >= since.size || !isWhole(this.header.scope)) return;
    this.frontier.add(leafHash);
    if (this.frontier.size === since.size && !this.frontier.root().equals(since.root))
      throw invalid(REWRITTEN);
  }
}

/** Why a line is neither a record nor an exhibit. */
function describeDamage(line: Buffer, index: number | null): string {
  const members = membersOf(line);
  const what = index === null ? 'The line' : `Record ${index}`;
  if (!members) return `${what} is damaged or cut short: it is not JSON.`;
  if ('error' in members) return 'The export is cut short: the gateway failed while writing it.';
  if ('format' in members) return 'A second export starts here. Verify each file by itself.';
  return `${what} has been altered or reformatted.`;
}

/** Verifies an export in one pass, trusting only the key. Memory does not grow with its records. */
export async function verifyExport(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  options: VerifyOptions,
): Promise<Verification> {
  let body: Body | undefined;
  let line = 0;
  let index: number | null = null;

  function add(text: Buffer): void {
    index = null;
    if (!body) return void (body = new Body(parseHeader(text), options));
    const record = parseRecordLine(text);
    if (record) {
      index = record.index;
      return body.addRecord(record, line);
    }
    const exhibit = Exhibit.safeParse(membersOf(text)).data;
    if (exhibit) return body.addExhibit(exhibit);
    const [, named] = /^\{\s*"index":\s*(\d+),/.exec(text.toString('latin1', 0, 32)) ?? [];
    index = named === undefined ? null : Number(named);
    throw invalid(describeDamage(text, index));
  }

  try {
    for await (const lines of linesOf(chunks)) {
      for (const text of lines) {
        line += 1;
        if (text.length > 0) add(text);
      }
    }
    index = null;
    if (!body) throw invalid('The file is empty.');
    body.close();
    const unaccounted = body.missing.firstLine();
    if (unaccounted) {
      line = unaccounted;
      throw invalid("The decision's inputs are missing, and no sealed erasure accounts for them.");
    }
    const { scope, checkpoint } = body.header;
    const witnessed = body.testimonies();
    return {
      valid: true,
      records: body.completeness.count,
      scope,
      checkpoint,
      ...(witnessed && { witnessed }),
    };
  } catch (error) {
    if (!hasCode(error, 'evidence_invalid')) throw error;
    const records = body?.completeness.count ?? 0;
    return { valid: false, records, error: (error as Error).message, line, index };
  }
}
