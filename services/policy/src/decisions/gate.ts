import {
  type Access,
  type Credentials,
  factsOf,
  isAnonymous,
  isJwt,
  isObserved,
} from '@handfast/contracts';
import { checkAccess, type DecisionInputs, userIn } from '@handfast/decision';
import { Halt } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { AGREEMENT_ACTOR, Pairs, unsettled } from '../agreements/pairs.ts';
import {
  type Claim,
  CREDENTIAL_KINDS,
  type CredentialKinds,
} from '../credentials/credential-kind.ts';
import { Workloads } from '../credentials/workloads.ts';
import { IssuedTokens } from '../issuers/issued-tokens.ts';
import { ObservedCases } from '../observing/observed-cases.ts';
import type { Case } from '../standings/case.ts';
import { Sequels } from '../standings/sequels.ts';
import { NO_MEMBERSHIP, notRegistered, type Standing, Standings } from '../standings/standings.ts';

type Sound = Exclude<Claim, { fault: string }>;

const MAX_ATTEMPTS = 4;

/** Gathers a decision's inputs. Policies come from the stored connection, never from the token. */
@Injectable()
export class Gate {
  constructor(
    @Inject(CREDENTIAL_KINDS) private readonly kinds: CredentialKinds,
    private readonly workloads: Workloads,
    private readonly tokens: IssuedTokens,
    private readonly standings: Standings,
    private readonly pairs: Pairs,
    private readonly sequels: Sequels,
    private readonly observed: ObservedCases,
    private readonly halt: Halt,
  ) {}

  async caseOf(shown: Credentials): Promise<Case> {
    await this.halt.assertLifted();
    const { bearer = '', proof: own, userToken } = shown;
    const isWorkload = (!own || own.method === 'workload') && isJwt(bearer);
    const credentials = isWorkload ? await this.workloads.exchange(bearer, shown) : shown;
    const { callee, proof } = credentials;
    const isFaulty = proof && 'fault' in proof;
    const sound = isFaulty ? undefined : proof;
    const kind = this.kinds[sound?.method ?? 'bearer'];
    const claim = kind.claimOf(credentials, sound);
    const found = await this.caseOfClaim(callee, claim);
    found.client = credentials.client;

    if (isFaulty) found.inputs.proof = factsOf(proof);
    if (!found.access) await this.observed.widen(found, found.client ?? {});

    const { inputs, rules, access } = found;
    const { token } = inputs;
    if (access && sound?.method === 'workload') access.workload = sound.key;
    // A connection that is not active refuses whoever asks, even if the caller's host is down.
    if (!isFaulty && access && rules && (token.check !== 'genuine' || token.status === 'active')) {
      const facts = await kind.check(sound, access, rules.terms);
      if (facts) inputs.proof = facts;
    }
    // Both agents of a pair are hosted here.
    if (access && 'access' in claim && kind.isOutbound && (await kind.isOutbound(access)))
      inputs.outbound = true;
    // Only a caller that may use the connection can have a user's token verified, or a user recorded.
    if (userToken !== undefined && access && !checkAccess(inputs, rules?.terms)) {
      inputs.user = await this.tokens.userOf(userToken);
      const user = userIn(inputs.user);
      access.userIssuer = user?.issuer;
      access.user = user?.sub;
      found.client = { ...found.client, user: user?.sub };
    }
    return found;
  }

  /** For a caller whose credential was found genuine before. What it began outlasts a renewal. */
  async caseOfKnown(access: Access): Promise<Case> {
    await this.halt.assertLifted();
    const connectionId = access.via ?? access.connectionId;
    const { callee, caller, workload, userIssuer } = access;
    const found = await (isObserved(access)
      ? this.caseOfObserved(access)
      : this.caseOfClaim(callee, { access: { ...access, connectionId } }, true));
    if (workload && !(await this.workloads.standsFor(workload, caller)))
      found.inputs.proof = { method: 'workload', check: 'no_agent', key: workload };
    if (userIssuer && !(await this.tokens.acceptsUsersOf(userIssuer)))
      found.inputs.user = { check: 'unknown_issuer' };
    return found;
  }

  /** Its work goes on while the agent is observed, or under the connection that it has since got. */
  private async caseOfObserved(access: Access): Promise<Case> {
    const { caller, callee } = access;
    const claim: Claim = isAnonymous(access)
      ? { fault: 'missing' }
      : { pair: { caller, actor: AGREEMENT_ACTOR } };
    const found = await this.caseOfClaim(callee, claim, true);
    if (!found.access) await this.observed.widen(found, 'under way');
    return found;
  }

  /** A connection from an agreement is never decided on once the agreement would give another. */
  private async caseOfClaim(callee: string, claim: Claim, isKnown = false): Promise<Case> {
    if ('fault' in claim)
      return { inputs: inputsOf(await this.standings.read(callee), { check: claim.fault }) };
    const isPair = 'pair' in claim;
    const [caller, actor] = isPair
      ? [claim.pair.caller, claim.pair.actor]
      : [claim.access.caller, AGREEMENT_ACTOR];
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt += 1) {
      const named = await (isPair
        ? this.standings.between(caller, callee)
        : this.standings.read(callee, claim.access.connectionId));
      if (!isPair && named.connection && claim.matches?.(named.connection) === false)
        return { inputs: inputsOf(named, { check: 'forged' }) };
      const standing =
        !isPair && named.connection?.hasSequel
          ? await this.sequels.follow(named, claim.access, { isUnderWay: isKnown })
          : named;
      const found = await this.caseOfStanding(standing, claim);
      const { access, rules, inputs, agreement } = found;
      const { status, displaced } = standing.connection ?? {};
      const isLive =
        status === 'active' && rules && Date.parse(inputs.time) < Date.parse(rules.terms.expires);
      const maySign = attempt === 1 && !isLive && (isPair || (agreement && status === 'active'));
      if (maySign || (rules && displaced === 'outdated')) {
        const { audience = caller, subject = callee } = rules?.terms ?? {};
        await this.pairs.settle({ caller: audience, callee: subject }, actor);
      } else if (access && displaced === 'by_explicit' && !isKnown) {
        // Its running work goes on, but naming it is no way round the explicit terms.
        await this.pairs.end(access.connectionId, 'explicit_connection', actor);
      } else return found;
    }
    throw unsettled();
  }

  private async caseOfStanding(standing: Standing, claim: Sound): Promise<Case> {
    const { connection, guardrails } = standing;
    const callee = standing.callee.did;
    if (!connection) {
      if ('access' in claim) return { inputs: inputsOf(standing, { check: 'unknown' }) };
      const sender = { ...claim.pair, agent: claim.pair.caller };
      return { inputs: inputsOf(standing, { check: 'unpaired' }), sender };
    }
    const { id: connectionId, status, termsDigest, caller, membership, agreement } = connection;
    const claimed = 'access' in claim ? claim.access : { caller: claim.pair.caller, callee };
    const access: Access = { ...claimed, connectionId, line: connection.line ?? undefined };
    if (!caller) throw notRegistered(access.caller);
    const rules = await this.standings.rulesOf(termsDigest, guardrails);
    const parties = [rules.terms.subject, rules.terms.audience];
    if (caller.did !== access.caller || !parties.includes(callee))
      return { inputs: inputsOf(standing, { check: 'foreign' }) };
    const token = { check: 'genuine', status, termsDigest, caller } as const;
    const { via } = access;
    const inputs = inputsOf(standing, via && via !== connectionId ? { ...token, via } : token);
    inputs.membership = membership ?? NO_MEMBERSHIP;
    if (guardrails) inputs.guardrails = guardrails;
    return { inputs, rules, access, agreement: agreement ?? undefined };
  }
}

function inputsOf({ callee }: Standing, token: DecisionInputs['token']): DecisionInputs {
  return { format: 1, time: new Date().toISOString(), callee, token };
}
