import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { invalid } from '../faults.ts';
import type { Span } from '../merkle/hashes.ts';
import { type ChainLink, connectionChainOf, type LedgerRecord } from '../record.ts';
import { CLOSING_TYPE, type Closing, type ExportHeader, runOf } from './format.ts';

const INDICES_PER_UPDATE = 512;

/** The last record of each chain, so far. */
export interface Chains {
  links: Map<string, ChainLink>;
  /** They have been followed from the ledger's first record, so any other chain is new. */
  areAll: boolean;
}

/** Checks that genuine records are also the right ones: in order, and with none left out. */
export class Completeness {
  count = 0;
  private last: { index: number; record: LedgerRecord } | undefined;
  private readonly run: Span | undefined;
  private readonly indices = createHash('sha256');
  private unhashed = '';

  constructor(
    private readonly header: ExportHeader,
    readonly chains: Chains = { links: new Map(), areAll: !header.start },
  ) {
    this.run = runOf(header);
  }

  expectIndex(index: number): void {
    const next = this.last ? this.last.index + 1 : (this.header.start ?? 0);
    if (index < next) throw invalid(`Record ${index} is repeated or out of order.`);
    if (index > next && next < (this.run?.end ?? 0))
      throw invalid(`Record ${next} is missing or out of order: record ${index} is in its place.`);
  }

  add(index: number, record: LedgerRecord, hash: string): void {
    // What an archive has after its run is there to account for inputs, and comes again in the next.
    if (index < (this.run?.end ?? Infinity)) this.follow(index, record, hash);
    if (this.last) this.unhashed += `${this.last.index}\n`;
    if (this.count % INDICES_PER_UPDATE === 0) {
      this.indices.update(this.unhashed);
      this.unhashed = '';
    }
    this.last = { index, record };
    this.count += 1;
  }

  /** An earlier export's closing record is an ordinary record here, so it must not pass for ours. */
  close(treeSize: number): void {
    const { record, index } = this.last ?? {};
    const isClosing = record?.type === CLOSING_TYPE && record.source.log === 'ledger';
    if (!isClosing || index !== treeSize - 1)
      throw invalid(`The export is cut short: it ends after ${this.count} records, unclosed.`);

    const closing = record.data as Partial<Closing>;
    const { connectionId, from, until, count, indexDigest } = closing;
    const { scope, start, archive } = this.header;
    if (
      !isDeepStrictEqual(
        [{ connectionId, from, until }, closing.start, closing.archive],
        [scope, start, archive],
      )
    )
      throw invalid("The header's scope is not the one that the closing record names.");
    if (count !== this.count - 1)
      throw invalid(
        `The closing record counts ${count} records, but ${this.count - 1} precede it.`,
      );
    if (indexDigest !== this.indices.update(this.unhashed).digest('hex'))
      throw invalid('The records are not those that the closing record names.');
  }

  private follow(index: number, { chain, seq, prev }: LedgerRecord, hash: string): void {
    const { links, areAll } = this.chains;
    const before = links.get(chain);
    const next = before ? before.seq + 1 : 0;
    const maySkip = !this.holdsAllOf(chain) || (!before && !areAll);
    if (seq === next ? prev !== (before?.hash ?? null) : seq < next || !maySkip)
      throw invalid(`Record ${index} does not follow the one before it on the chain ${chain}.`);
    links.set(chain, { seq, hash });
  }

  private holdsAllOf(chain: string): boolean {
    const { connectionId, from, until } = this.header.scope;
    if (this.run) return true;
    if (from !== null || until !== null || connectionId === null) return false;
    return chain === connectionChainOf(connectionId);
  }
}
