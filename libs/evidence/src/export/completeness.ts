import { createHash } from 'node:crypto';
import { invalid } from '../faults.ts';
import { type ChainLink, connectionChainOf, type LedgerRecord } from '../record.ts';
import { CLOSING_TYPE, type Closing, type ExportScope, isWhole } from './format.ts';

const INDICES_PER_UPDATE = 512;

/** Checks that genuine records are also the right ones: in order, and with none left out. */
export class Completeness {
  count = 0;
  private last: { index: number; record: LedgerRecord } | undefined;
  private readonly links = new Map<string, ChainLink>();
  private readonly indices = createHash('sha256');
  private unhashed = '';

  constructor(private readonly scope: ExportScope) {}

  expectIndex(index: number): void {
    const next = (this.last?.index ?? -1) + 1;
    if (index < next) throw invalid(`Record ${index} is repeated or out of order.`);
    if (index > next && isWhole(this.scope))
      throw invalid(`Record ${next} is missing or out of order: record ${index} is in its place.`);
  }

  add(index: number, record: LedgerRecord, hash: string): void {
    const { chain, seq, prev } = record;
    const before = this.links.get(chain);
    const next = before ? before.seq + 1 : 0;
    if (seq === next ? prev !== (before?.hash ?? null) : seq < next || this.holdsAllOf(chain))
      throw invalid(`Record ${index} does not follow the one before it on the chain ${chain}.`);
    this.links.set(chain, { seq, hash });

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

    const { connectionId, from, until, count, indexDigest } = record.data as Partial<Closing>;
    const { scope } = this;
    if (connectionId !== scope.connectionId || from !== scope.from || until !== scope.until)
      throw invalid("The header's scope is not the one that the closing record names.");
    if (count !== this.count - 1)
      throw invalid(
        `The closing record counts ${count} records, but ${this.count - 1} precede it.`,
      );
    if (indexDigest !== this.indices.update(this.unhashed).digest('hex'))
      throw invalid('The records are not those that the closing record names.');
  }

  private holdsAllOf(chain: string): boolean {
    const { connectionId, from, until } = this.scope;
    if (from !== null || until !== null) return false;
    return connectionId === null || chain === connectionChainOf(connectionId);
  }
}
