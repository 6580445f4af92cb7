import { ArpAuditChain, type Terms } from '@handfast/arp';
import type { Decision } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { type ExportVisitor, type VerifierKey, verifyExport } from '@handfast/evidence';

type Decided = Decision & { termsDigest: string };

/**
 * Turns one connection's export into ARP's audit chain, verifying it on the way, and gives the
 * number of entries. The caller's message id is erasable content, so `msg_id` is the record's id.
 */
export async function writeArpChain(
  chunks: AsyncIterable<Buffer>,
  key: VerifierKey,
  write: (text: string) => Promise<unknown>,
): Promise<number> {
  const chain = new ArpAuditChain();
  const terms = new Map<string, Terms>();
  let unwritten = '';
  const visitor: ExportVisitor = {
    exhibit({ exhibit, digest, text }) {
      if (exhibit === 'terms') terms.set(digest, JSON.parse(text) as Terms);
    },
    record({ id, kind, time, data }) {
      if (kind !== 'decision') return;
      const { decision, reason, rules, spent, termsDigest } = data as Decided;
      unwritten += chain.append({
        timestamp: time,
        msg_id: id,
        decision,
        policies_fired: rules,
        obligations: terms.get(termsDigest)?.obligations,
        spend_delta_cents: spent?.cents,
        // The reference ARP gives no reason for what the policy itself decided.
        reason: reason === 'permitted' || reason === 'policy_denied' ? null : reason,
      });
    },
  };
  async function* flushing(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      yield chunk;
      await write(unwritten);
      unwritten = '';
    }
  }
  const result = await verifyExport(flushing(), { key, visitor });
  if (!result.valid) throw new HandfastError('evidence_invalid', result.error);
  return chain.length;
}
