import { hasCode } from '@handfast/errors';
import type { Checkpoint, VerifierKey } from '../checkpoint.ts';
import { contentDigestOf, sha256 } from '../digests.ts';
import { invalid } from '../faults.ts';
import { leafHashOf } from '../merkle/hashes.ts';
import { Frontier, InclusionChecker, type TreeHead } from '../merkle/proofs.ts';
import type { LedgerRecord } from '../record.ts';
import { testimoniesOf, type Testimony } from '../witness/witnessed.ts';
import { type Chains, Completeness } from './completeness.ts';
import { Declarations } from './declarations.ts';
import {
  ERASURE_TYPE,
  Exhibit,
  exhibitsOf,
  type ExportHeader,
  type ExportScope,
  type Extent,
  hasInputs,
  runOf,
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

/** Where an archive ends, and so what the next file must go on from. */
export interface Handover extends TreeHead {
  chains: Chains;
  /** Later trees that a retired key has signed. They count only if this history has them too. */
  claimed?: TreeHead[];
}

export type Verification =
  | (Extent & {
      valid: true;
      records: number;
      scope: ExportScope;
      checkpoint: string;
      witnessed?: Testimony[];
    })
  /** `records` counts those found genuine. `index` is that of the record on the bad line. */
  | { valid: false; records: number; error: string; line: number; index: number | null };

/** Checks the lines after the header. Each stands or falls by itself, so the first bad one is named. */
class Body {
  readonly completeness: Completeness;
  readonly missing = new MissingInputs();
  private readonly head: Checkpoint;
  private readonly inclusion: InclusionChecker;
  private readonly declarations: Declarations;
  /** Of the records so far, while the file has no gap and a root is yet to be compared. */
  private frontier: Frontier | undefined;
  /** The trees that the files before this one rest on. */
  private readonly shared: TreeHead[];
  private readonly lastCompared: number;
  private readonly exhibits = new Map<string, Exhibit['exhibit']>();
  private readonly unused = new Set<string>();
  private last: { record: LedgerRecord; hash: Buffer } | undefined;

  constructor(
    readonly header: ExportHeader,
    private readonly options: VerifyOptions,
    follows?: Handover,
  ) {
    this.head = openHeader(header, options.key, options.since);
    this.inclusion = new InclusionChecker(this.head);
    this.shared = follows ? [follows, ...(follows.claimed ?? [])] : [];
    this.lastCompared = Math.max(options.since?.size ?? 0, ...this.shared.map(({ size }) => size));
    const isNext = follows?.size === (header.start ?? 0);
    this.completeness = new Completeness(header, isNext ? follows.chains : undefined);
    this.declarations = new Declarations(options.key, header.keyChanges ?? []);
  }

  addRecord({ index, proof, bytes, content }: RecordLine, line: number): void {
    this.completeness.expectIndex(index);
    const hash = leafHashOf(bytes);
    if (!this.inclusion.check(index, hash, proof)) {
      const or = runOf(this.header) ? '' : ', or the record before it is missing or moved';
      throw invalid(`Record ${index} is not the one that was sealed: it has been altered${or}.`);
    }
    const record = JSON.parse(bytes.toString()) as LedgerRecord;
    if (record.format !== 1)
      throw invalid(`Record ${index} has a newer format. Upgrade Handfast to read it.`);
    if (!this.last && runOf(this.header)) {
      this.frontier = Frontier.before(index, this.head.size, proof);
      this.compareWithEarlier(this.frontier);
    }
    this.declarations.add(index, record, this.frontier);
    this.growFrontier(index, hash);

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
    } else if (hasInputs(record) && this.header.archive?.inputs !== false)
      this.missing.add(record.source.position, line);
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

  /** Of an archive that has been closed. */
  handover(): Handover | undefined {
    const { frontier, header, completeness } = this;
    if (!header.archive || !frontier) return undefined;
    return { size: frontier.size, root: frontier.root(), chains: completeness.chains };
  }

  /** Comes after `close`, when the last record is known to be the closing one. */
  testimonies(): Testimony[] | undefined {
    const { witnesses } = this.options;
    if (!witnesses?.length || !this.last) return undefined;
    const { record, hash } = this.last;
    return testimoniesOf(witnesses, this.header.checkpoint, record.data.witnessed, hash);
  }

  private growFrontier(index: number, leafHash: Buffer): void {
    const { frontier, header, lastCompared, declarations } = this;
    const isNeeded = header.archive
      ? index < header.archive.end
      : index < lastCompared || declarations.areDue;
    if (!frontier || !isNeeded) return;
    frontier.add(leafHash);
    this.compareWithEarlier(frontier);
  }

  /** A run has every leaf, so it needs no proof to be held against an earlier root. */
  private compareWithEarlier(frontier: Frontier): void {
    const differsFrom = (earlier?: TreeHead): boolean =>
      earlier?.size === frontier.size && !frontier.root().equals(earlier.root);
    if (differsFrom(this.options.since)) throw invalid(REWRITTEN);
    if (this.shared.some(differsFrom))
      throw invalid(
        `It is of another history than an archive before it: the two differ before record ${frontier.size}.`,
      );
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
  return (await verifyPart(chunks, options)).verification;
}

/** The same for one file of a history. If it `follows` an archive, its run must reach that one's end. */
export async function verifyPart(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  options: VerifyOptions,
  follows?: Handover,
): Promise<{ verification: Verification; handover?: Handover }> {
  let body: Body | undefined;
  let line = 0;
  let index: number | null = null;

  function add(text: Buffer): void {
    index = null;
    if (!body) return void (body = new Body(parseHeader(text), options, follows));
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
    const { scope, checkpoint, start, archive } = body.header;
    const witnessed = body.testimonies();
    const verification: Verification = {
      valid: true,
      records: body.completeness.count,
      scope,
      checkpoint,
      ...(start !== undefined && { start }),
      ...(archive && { archive }),
      ...(witnessed && { witnessed }),
    };
    return { verification, handover: body.handover() };
  } catch (error) {
    if (!hasCode(error, 'evidence_invalid')) throw error;
    const records = body?.completeness.count ?? 0;
    return { verification: { valid: false, records, error: error.message, line, index } };
  }
}
