import type { LedgerRecord } from '../record.ts';
import { type ExhibitId, exhibitsOf, type ExportHeader, hasInputs } from './format.ts';
import { type ProvenRecord, recordLineOf, type SaltedContent } from './record-line.ts';

export interface ExportSources {
  header: ExportHeader;
  /** The records after an index, the closing record last of all. Then nothing. */
  recordsAfter(index: number): Promise<ProvenRecord[]>;
  /** For the first so many of these positions in policy's log: the inputs, or null once erased. */
  inputsAt(positions: number[]): Promise<(SaltedContent | null)[]>;
  textOf(exhibit: ExhibitId): Promise<string>;
}

/** An export's text, piece by piece. Returns whether any inputs had been erased. */
export async function* writeExport(sources: ExportSources): AsyncGenerator<string, boolean> {
  yield `${JSON.stringify(sources.header)}\n`;
  const shown = new Set<string>();
  let anyErased = false;
  const isShown = sources.header.archive?.inputs === false ? () => false : hasInputs;
  let page = await sources.recordsAfter(-1);
  for (let last; (last = page.at(-1)); page = await sources.recordsAfter(last.index)) {
    const records = page.map(({ bytes }) => JSON.parse(bytes) as LedgerRecord);
    let inputs: (SaltedContent | null)[] = [];
    let text = '';
    for (const [at, record] of records.entries()) {
      if (isShown(record) && inputs.length === 0) {
        // Inputs can be large, so they come in portions, and what is ready goes out first.
        if (text) yield text;
        text = '';
        const wanted = records.slice(at).filter(hasInputs);
        inputs = (await sources.inputsAt(wanted.map(({ source }) => source.position))).reverse();
      }
      for (const id of exhibitsOf(record)) {
        if (shown.has(id.digest)) continue;
        shown.add(id.digest);
        text += `${JSON.stringify({ ...id, text: await sources.textOf(id) })}\n`;
      }
      const content = isShown(record) ? inputs.pop() : undefined;
      anyErased ||= content === null;
      text += `${recordLineOf(page[at] as ProvenRecord, content)}\n`;
    }
    yield text;
  }
  return anyErased;
}
