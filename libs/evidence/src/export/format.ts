// docs/reference/export-format.md specifies all that is here.
import { z } from 'zod';
import { Hash, type Span } from '../merkle/hashes.ts';
import type { LedgerRecord } from '../record.ts';
import type { Witnessed } from '../witness/witnessed.ts';

export const EXPORT_FORMAT = 'handfast-export';
/** An export is of version 1 unless it has an `Extent`, which readers of that one would misread. */
export const LATEST_EXPORT_VERSION = 2;

/** What an export is of. `from` is inclusive and `until` is not. */
export const ExportScope = z.strictObject({
  connectionId: z.string().nullable(),
  from: z.string().nullable(),
  until: z.string().nullable(),
});
export type ExportScope = z.infer<typeof ExportScope>;

export const isWhole = ({ connectionId, from, until }: ExportScope): boolean =>
  connectionId === null && from === null && until === null;

/** How an export stands to the archives. */
export const Extent = z.object({
  /** The records before this index were in archives. Left out while there is none. */
  start: z.int().min(1).optional(),
  /** The export is itself an archive, of every record from `start` up to `end`. */
  archive: z.strictObject({ end: z.int().min(1), inputs: z.boolean() }).optional(),
});
export type Extent = z.infer<typeof Extent>;

export const exportVersionOf = ({ start, archive }: Extent): 1 | 2 => ((start ?? archive) ? 2 : 1);

export const ExportHeader = z.strictObject({
  format: z.literal(EXPORT_FORMAT),
  version: z.literal([1, LATEST_EXPORT_VERSION]),
  scope: ExportScope,
  ...Extent.shape,
  checkpoint: z.string(),
  /** The declarations of each new key, oldest first. Left out until there is one. */
  keyChanges: z.array(z.string()).optional(),
  /** An earlier state of the tree, and the proof that the checkpoint extends it. */
  since: z.strictObject({ size: z.int().min(0), root: Hash, proof: z.array(Hash) }).nullable(),
});
export type ExportHeader = z.infer<typeof ExportHeader>;

/** The indices of which an export must have every record. A partial one has no such run. */
export function runOf({ scope, start = 0, archive }: ExportHeader): Span | undefined {
  if (archive) return { start, end: archive.end };
  return isWhole(scope) ? { start, end: Infinity } : undefined;
}

export const CLOSING_TYPE = 'ExportClosed';

/** The data of the sealed record that ends an export. It speaks of the records before it. */
export interface Closing extends ExportScope, Extent {
  count: number;
  /** SHA-256 of their indices, each in decimal and followed by a line feed. */
  indexDigest: string;
  witnessed?: Witnessed;
}

export const ERASURE_TYPE = 'InputsErased';

/** A document that decisions name by its SHA-256. It goes before the first that does. */
export const Exhibit = z.strictObject({
  exhibit: z.enum(['terms', 'card', 'guardrail']),
  digest: z.string(),
  text: z.string(),
});
export type Exhibit = z.infer<typeof Exhibit>;
export type ExhibitId = Omit<Exhibit, 'text'>;

interface Names {
  termsDigest: string | null;
  snapshot: string;
  guardrails: { digest: string }[];
}

export function exhibitsOf({ kind, data }: LedgerRecord): ExhibitId[] {
  if (kind !== 'decision') return [];
  const { termsDigest, snapshot, guardrails = [] } = data as Partial<Names>;
  const named: ExhibitId[] = guardrails.map(({ digest }) => ({ exhibit: 'guardrail', digest }));
  if (termsDigest) named.push({ exhibit: 'terms', digest: termsDigest });
  if (snapshot) named.push({ exhibit: 'card', digest: snapshot });
  return named;
}

/** Only a decision's content is exported. That of other records is messages and secrets. */
export const hasInputs = ({ kind, contentDigest }: LedgerRecord): boolean =>
  kind === 'decision' && contentDigest !== null;
