import { expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { typesMissingFrom } from './kinds.ts';

it("has every type of event in this version's fixtures", () => {
  // Add to a history, and run `npm run fixture` for a version that is not yet released.
  expect(typesMissingFrom(manifest.version)).toEqual([]);
});

it('finds the types that an earlier version lacks, in the logs and in the ledger', () => {
  const missing = typesMissingFrom('0.1.0');
  expect(missing).toEqual(expect.arrayContaining(['AgreementSet', 'LedgerKeyRotated']));
  for (const held of ['AgentAdded', 'PeerAdded', 'ExportClosed'])
    expect(missing).not.toContain(held);
});
