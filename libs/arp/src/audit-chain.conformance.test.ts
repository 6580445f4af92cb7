import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { verifyArpAuditChain } from './audit-chain.ts';

const { verify, append } = readVector('arp/audit.json', { verify: [] });

describe.skipIf(vectorsMissing)("ARP's audit vectors", () => {
  it.each(verify)('$name', ({ jsonl, expected }) => {
    const { error: _wording, ...verdict } = expected;
    expect(verifyArpAuditChain(jsonl)).toMatchObject(verdict);
  });

  it('reads a chain that was saved on Windows', () => {
    const saved = `\uFEFF${append.expected.jsonl.replaceAll('\n', '\r\n\r\n')}`;
    expect(verifyArpAuditChain(saved)).toEqual({ valid: true, entriesSeen: 4 });
  });

  it('refuses an added member, which the reference ARP overlooks', () => {
    const { jsonl } = readVector('arp/upstream-weaknesses.json').cases.find(
      ({ name }) => name === 'field added to an entry',
    );
    expect(verifyArpAuditChain(jsonl).error).toMatch('does not match its self_hash');
  });
});
