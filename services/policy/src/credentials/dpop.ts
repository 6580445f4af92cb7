import { DPOP_WINDOW_MS, keysFor, toMultibase } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { type Access, type Credentials, ResolveDid } from '@handfast/contracts';
import type { ProofFacts } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { BearerCredential } from './bearer.ts';
import type { Claim, CredentialKind, ProofBy } from './credential-kind.ts';
import { SpentProofs } from './spent-proofs.ts';

/** A Connection Token with a proof. Ingress cannot tell whose key made that, or whether it is new. */
@Injectable()
export class DpopCredential implements CredentialKind<ProofBy<'dpop'>> {
  constructor(
    private readonly bearer: BearerCredential,
    private readonly spent: SpentProofs,
    private readonly bus: Bus,
  ) {}

  claimOf(credentials: Credentials): Claim {
    return this.bearer.claimOf(credentials);
  }

  async check(proof: ProofBy<'dpop'>, { caller }: Access): Promise<ProofFacts> {
    const { method, key } = proof;
    if (!(await this.isKeyOf(caller, key))) return { method, key, check: 'other_key' };
    return this.spent.spend(proof, DPOP_WINDOW_MS);
  }

  private async isKeyOf(did: string, key: string, fresh = false): Promise<boolean> {
    const { document, failure } = await this.bus.call(ResolveDid, { did, fresh });
    if (failure?.retryable) throw new HandfastError('unavailable', failure.message);
    if (!document) return false;
    const keys = [...keysFor(document, 'authentication').values()].map(toMultibase);
    return keys.includes(key) || (!fresh && this.isKeyOf(did, key, true));
  }
}
