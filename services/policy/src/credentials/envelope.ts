import { ENVELOPE_WINDOW_MS } from '@handfast/arp';
import type { Credentials } from '@handfast/contracts';
import type { ProofFacts } from '@handfast/decision';
import { Injectable } from '@nestjs/common';
import type { Claim, CredentialKind, ProofBy } from './credential-kind.ts';
import { SpentProofs } from './spent-proofs.ts';

/** ARP's signed envelope. Ingress has verified its sender, but cannot tell whether it is new. */
@Injectable()
export class EnvelopeCredential implements CredentialKind<ProofBy<'envelope'>> {
  constructor(private readonly spent: SpentProofs) {}

  claimOf({ callee }: Credentials, { connectionId, caller }: ProofBy<'envelope'>): Claim {
    return { access: { connectionId, caller, callee } };
  }

  check(proof: ProofBy<'envelope'>): Promise<ProofFacts> {
    return this.spent.spend(proof, ENVELOPE_WINDOW_MS);
  }
}
