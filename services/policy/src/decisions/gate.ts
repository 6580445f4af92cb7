import type { Access, Credentials } from '@handfast/contracts';
import type { DecisionInputs } from '@handfast/decision';
import { Halt } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import {
  type Claim,
  CREDENTIAL_KINDS,
  type CredentialKinds,
} from '../credentials/credential-kind.ts';
import type { Case } from '../standings/case.ts';
import { notRegistered, type Standing, Standings } from '../standings/standings.ts';

/** Gathers a decision's inputs. Policies come from the stored connection, never from the token. */
@Injectable()
export class Gate {
  constructor(
    @Inject(CREDENTIAL_KINDS) private readonly kinds: CredentialKinds,
    private readonly standings: Standings,
    private readonly halt: Halt,
  ) {}

  async caseOf(credentials: Credentials): Promise<Case> {
    await this.halt.assertLifted();
    const { callee, proof } = credentials;
    const isFaulty = proof && 'fault' in proof;
    const sound = isFaulty ? undefined : proof;
    const kind = this.kinds[sound?.method ?? 'bearer'];
    const found = await this.caseOfClaim(callee, kind.claimOf(credentials, sound));

    const { inputs, rules, access } = found;
    const { token } = inputs;
    if (isFaulty) inputs.proof = { method: proof.method, check: proof.fault };
    // A connection that is not active refuses whoever asks, even if the caller's host is down.
    else if (access && rules && token.check === 'genuine' && token.status === 'active') {
      const facts = await kind.check(sound, access, rules.terms);
      if (facts) inputs.proof = facts;
    }
    if (access && kind.isOutbound && (await kind.isOutbound(access))) inputs.outbound = true;
    return found;
  }

  /** For a caller whose credential was found genuine before. */
  async caseOfKnown(access: Access): Promise<Case> {
    await this.halt.assertLifted();
    return this.caseOfClaim(access.callee, { access });
  }

  private async caseOfClaim(callee: string, claim: Claim): Promise<Case> {
    if ('fault' in claim)
      return { inputs: inputsOf(await this.standings.read(callee), { check: claim.fault }) };
    const { access, matches } = claim;
    const standing = await this.standings.read(callee, access.connectionId);
    if (!standing.connection) return { inputs: inputsOf(standing, { check: 'unknown' }) };
    if (matches && !matches(standing.connection))
      return { inputs: inputsOf(standing, { check: 'forged' }) };
    const { status, termsDigest, caller } = standing.connection;
    if (!caller) throw notRegistered(access.caller);
    const rules = await this.standings.rulesOf(termsDigest, standing.guardrails);
    const parties = [rules.terms.subject, rules.terms.audience];
    if (caller.did !== access.caller || !parties.includes(callee))
      return { inputs: inputsOf(standing, { check: 'foreign' }) };
    const inputs = inputsOf(standing, { check: 'genuine', status, termsDigest, caller });
    if (standing.guardrails) inputs.guardrails = standing.guardrails;
    return { inputs, rules, access };
  }
}

function inputsOf({ callee }: Standing, token: DecisionInputs['token']): DecisionInputs {
  return { format: 1, time: new Date().toISOString(), callee, token };
}
