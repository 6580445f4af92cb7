import { checksumOf } from '@handfast/json';
import type { Obligation } from './scopes/catalog.ts';

export interface ArpAuditInput {
  timestamp: string;
  msg_id: string;
  decision: 'allow' | 'deny';
  policies_fired: string[];
  obligations?: Obligation[];
  spend_delta_cents?: number;
  reason?: string | null;
}

export const GENESIS = `sha256:${'0'.repeat(64)}`;

/** Writes one connection's ARP audit chain, a line at a time. */
export class ArpAuditChain {
  length = 0;
  private previous = GENESIS;

  append(input: ArpAuditInput): string {
    const entry = {
      seq: this.length++,
      timestamp: input.timestamp,
      msg_id: input.msg_id,
      decision: input.decision,
      policies_fired: input.policies_fired,
      obligations: input.obligations ?? [],
      spend_delta_cents: input.spend_delta_cents ?? 0,
      reason: input.reason ?? null,
      prev_hash: this.previous,
    };
    this.previous = checksumOf(entry);
    return `${JSON.stringify({ ...entry, self_hash: this.previous })}\n`;
  }
}
