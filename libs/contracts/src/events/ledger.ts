import type { Closing } from '@handfast/evidence';
import type { Archive } from '../archives.ts';

/** What the ledger records of its own. It has no log, so these reach no tap. */
export type LedgerAction =
  | { type: 'ExportClosed'; data: Closing }
  | { type: 'LedgerKeyRotated'; data: { key: string; previous: string; declaration: string } }
  | { type: 'OriginDeclared'; data: { origin: string; previous: string; abandoned: object[] } }
  | { type: 'ProjectionsRebuilt'; data: Record<string, unknown> }
  | {
      type: 'RecordsArchived';
      data: Omit<Archive, 'archivedAt' | 'left'> & { root: string };
    }
  | { type: 'WitnessAdded'; data: { name: string; key: string } }
  | { type: 'WitnessRemoved'; data: { name: string; key: string } }
  | { type: 'LogWatched'; data: { origin: string; key: string; replaces: string | null } }
  | { type: 'LogUnwatched'; data: { origin: string } }
  | { type: 'WatchedKeyChanged'; data: { origin: string; key: string; previous: string } }
  | { type: 'WatchedOriginChanged'; data: { origin: string; newOrigin: string } };
