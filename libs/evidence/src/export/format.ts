// docs/reference/export-format.md specifies all that is here.
import { z } from 'zod';
import { Hash } from '../merkle/hashes.ts';
import type { LedgerRecord } from '../record.ts';
import type { Witnessed } from '../witness/witnessed.ts';

export const EXPORT_FORMAT = 'handfast-export';
export const EXPORT_VERSION = 1;

/** What an export is of. `from` is inclusive and `until` is not. */
export const ExportScope = z.strictObject({
  connectionId: z.string().nullable(),
  from: z.string().nullable(),
  until: z.string().nullable(),
});
export type ExportScope = z.infer<typeof ExportScope>;

export const isWhole = ({ connectionId, from, until }: ExportScope): boolean =>
  connectionId === null && from === null && until === null;

export const ExportHeader = z.strictObject({
  format: z.literal(EXPORT_FORMAT),
  version: z.literal(EXPORT_VERSION),
  scope: ExportScope,
  checkpoint: z.string(),
  /** The declarations of each new key, oldest first. Left out until there is one. */
  keyChanges: z.array(z.string()).optional(),
  /** An earlier state of the tree, and the proof that the checkpoint extends it. */
  since: z.strictObject({ size: z.int().min(0), root: Hash, proof: z.array(Hash) }).nullable(),
});
export type ExportHeader = z.infer<typeof ExportHeader>;

export const CLOSING_TYPE = 'ExportClosed';

/** The data of the sealed record that ends an export. It speaks of the records before it. */
export interface Closing extends ExportScope {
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
