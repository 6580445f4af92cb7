import { type ConnectionToken, decodeBearer, requiresDpop } from '@handfast/arp';
import type { Access, Credentials } from '@handfast/contracts';
import type { DecisionInputs } from '@handfast/decision';
import { Halt } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { termsDigestOf, tokenDigestOf } from '../connections/digests.ts';
import { Possession } from '../possession/possession.ts';
import type { Case } from '../standings/case.ts';
import { notRegistered, type Standing, Standings } from '../standings/standings.ts';

const MAX_CACHED_BEARERS_LENGTH = 32 * 1024 * 1024;

function isStoredToken(
  token: ConnectionToken,
  stored: NonNullable<Standing['connection']>,
): boolean {
  try {
    return (
      termsDigestOf(token) === stored.termsDigest &&
      tokenDigestOf(token.sigs, token.issuer, stored.countersigner) === stored.tokenDigest
    );
  } catch {
    // Text with no canonical form was never signed.
    return false;
  }
}

/** Gathers a decision's inputs. Policies come from the stored connection, never from the token. */
@Injectable()
export class Gate {
  /** Bearers that matched their stored connection, and always will. Strangers cannot fill it. */
  private readonly genuine = new LRUCache<
    string,
    Pick<ConnectionToken, 'connection_id' | 'subject' | 'audience'>
  >({
    maxSize: MAX_CACHED_BEARERS_LENGTH,
    sizeCalculation: (_, bearer) => bearer.length,
  });

  constructor(
    private readonly standings: Standings,
    private readonly possession: Possession,
    private readonly halt: Halt,
  ) {}

  async caseOf({ callee, bearer, proof }: Credentials): Promise<Case> {
    const found = await (proof && 'connectionId' in proof
      ? this.caseOfKnown({ connectionId: proof.connectionId, caller: proof.caller, callee })
      : this.caseOfBearer(callee, bearer));
    const needsProof = found.rules && requiresDpop(found.rules.terms.obligations);
    return proof || needsProof ? this.possession.weigh(found, proof) : found;
  }

  private async caseOfBearer(callee: string, bearer: string | undefined): Promise<Case> {
    await this.halt.assertLifted();
    const known = bearer ? this.genuine.get(bearer) : undefined;
    const unchecked = bearer && !known ? decodeBearer(bearer) : undefined;
    const token = known ?? unchecked;
    const standing = await this.standings.read(callee, token?.connection_id);
    const refused = (check: Exclude<DecisionInputs['token']['check'], 'genuine'>): Case => ({
      inputs: inputsOf(standing, { check }),
    });

    if (!bearer) return refused('missing');
    if (!token) return refused('malformed');
    const { connection_id: connectionId, subject, audience } = token;
    if (callee !== subject && callee !== audience) return refused('foreign');
    if (!standing.connection) return refused('unknown');
    if (unchecked) {
      if (!isStoredToken(unchecked, standing.connection)) return refused('forged');
      this.genuine.set(bearer, { connection_id: connectionId, subject, audience });
    }
    return this.admitted(standing, {
      connectionId,
      callee,
      caller: callee === subject ? audience : subject,
    });
  }

  /** For a caller whose token was found genuine before, or who has shown its own key instead. */
  async caseOfKnown(access: Access): Promise<Case> {
    await this.halt.assertLifted();
    return this.admitted(await this.standings.read(access.callee, access.connectionId), access);
  }

  private async admitted(standing: Standing, access: Access): Promise<Case> {
    if (!standing.connection) return { inputs: inputsOf(standing, { check: 'unknown' }) };
    const { status, termsDigest, caller } = standing.connection;
    if (!caller) throw notRegistered(access.caller);
    const rules = await this.standings.rulesOf(termsDigest, standing.guardrails);
    const parties = [rules.terms.subject, rules.terms.audience];
    if (caller.did !== access.caller || !parties.includes(access.callee))
      return { inputs: inputsOf(standing, { check: 'foreign' }) };
    const inputs = inputsOf(standing, { check: 'genuine', status, termsDigest, caller });
    if (standing.guardrails) inputs.guardrails = standing.guardrails;
    return { inputs, rules, access };
  }
}

function inputsOf({ callee }: Standing, token: DecisionInputs['token']): DecisionInputs {
  return { format: 1, time: new Date().toISOString(), callee, token };
}
