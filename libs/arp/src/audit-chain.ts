import { checksumOf, tryParseJson } from '@handfast/json';
import { GENESIS } from './audit-entries.ts';

export interface ArpAuditResult {
  valid: boolean;
  /** How many entries were good. */
  entriesSeen: number;
  firstBreakAt?: number;
  error?: string;
}

/**
 * Checks an ARP audit chain, one JSON entry a line. The format has no signature or anchor, so a
 * chain whose tail was cut off is still valid.
 */
export function verifyArpAuditChain(jsonl: string): ArpAuditResult {
  const lines = jsonl.split('\n').flatMap((line) => line.trim() || []);
  let previous = GENESIS;
  for (const [seq, line] of lines.entries()) {
    const entry = tryParseJson(line);
    const fault = faultOf(entry, seq, previous);
    if (fault)
      return { valid: false, entriesSeen: seq, firstBreakAt: seq, error: `Entry ${seq} ${fault}.` };
    previous = (entry as { self_hash: string }).self_hash;
  }
  return { valid: true, entriesSeen: lines.length };
}

function faultOf(entry: unknown, seq: number, previous: string): string | undefined {
  if (typeof entry !== 'object' || entry === null) return 'is not a JSON object';
  // Every other member is hashed, so one that was added later breaks the chain.
  const { self_hash: selfHash, ...hashed } = entry as Record<string, unknown>;
  if (hashed['seq'] !== seq) return 'has the wrong seq';
  if (hashed['prev_hash'] !== previous) return 'does not follow the entry before it';
  try {
    return selfHash === checksumOf(hashed) ? undefined : 'does not match its self_hash';
  } catch {
    return 'has no canonical form';
  }
}
