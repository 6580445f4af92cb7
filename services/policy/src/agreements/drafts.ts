import { mintId, type Proposal } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { CedarEngine } from '@handfast/cedar';
import {
  type AgreementTerms,
  FindHostedAgent,
  FindOwner,
  type Grant,
  ListHostedAgents,
  type PlainTerms,
} from '@handfast/contracts';
import { type DecisionInputs, draftOf, examineSource, warningsOrThrow } from '@handfast/decision';
import { HandfastError, hasCode } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { offeredOf } from '../connections/digests.ts';
import { plainTermsOf } from '../connections/plain-terms.ts';
import type { Tables } from '../migrations.ts';
import { Scopes } from '../scopes/scopes.ts';
import { isAnothers, isIn, rosterOf } from './groups.ts';
import type { Pair } from './pair.ts';

type Named = AgreementTerms & { name: string };

const SAMPLE: Pair = { caller: 'did:web:caller.example', callee: 'did:web:agent.example' };
const SAMPLED_AGENTS = 100;

/** Whether it says that an agreement gives one pair no terms. An outage does not. */
export const isUnusable = (error: unknown): error is HandfastError =>
  hasCode(error, 'signature_required', 'scope_invalid', 'policy_invalid', 'obligation_unsupported');

/** The name goes in the purpose, since ARP's terms have no other place where it would be signed. */
function grantOf(agreement: Named): Grant {
  const { name, purpose = 'A2A calls', scopes, policy, obligations, lifetimeSeconds } = agreement;
  return {
    purpose: `${purpose} (agreement ${name})`,
    scopes,
    policy,
    obligations,
    expiresAt: new Date(Date.now() + lifetimeSeconds * 1000).toISOString(),
  };
}

/** Tries an agreement's terms on agents, and signs nothing. */
@Injectable()
export class Drafts {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly scopes: Scopes,
    private readonly engine: CedarEngine,
    private readonly bus: Bus,
  ) {}

  /** Throws if it could work for none of its agents. Gives the warnings. */
  async vet(agreement: Named, owners: string[] | undefined): Promise<string[]> {
    const { agents, peers, policy } = agreement;
    const warnings =
      policy === undefined
        ? []
        : (warningsOrThrow(await examineSource(this.engine, policy, 'policy')) ?? []);
    for (const owner of new Set([agents.owner, peers.owner])) {
      // A team that the asker knows nothing of is answered as one that does not exist.
      if (
        isAnothers(owner, owners) &&
        (await rosterOf(this.db, isIn({ owner }), owners)).count === 0
      )
        warnings.push(`No agent of ${owner} has dealt with yours yet, so check that name.`);
      else if (!(await this.ownerDidOf(owner)))
        warnings.push(`No agent has the owner ${owner} yet.`);
    }
    await this.draft(agreement, SAMPLE, SAMPLE.callee, await this.declaredAmong(agreement));
    return warnings;
  }

  /** Null if they can no longer be signed, as when a scope has gone. */
  async plainTermsOf(agreement: Named): Promise<PlainTerms | null> {
    // While identity is down the terms can still be put in words, though not tried on the runtimes.
    const declared = await this.declaredAmong(agreement).catch((error: unknown) => {
      if (!hasCode(error, 'unavailable')) throw error;
      return 'untried' as const;
    });
    try {
      const draft = await this.draft(agreement, SAMPLE, SAMPLE.callee, declared);
      return plainTermsOf(offeredOf(draft, 'hosted', null), await this.scopes.catalog());
    } catch (error) {
      if (isUnusable(error)) return null;
      throw error;
    }
  }

  /** Throws what `isUnusable`. */
  async forPair(agreement: Named, pair: Pair): Promise<Proposal> {
    const [issuer = '', , { agent }] = await Promise.all([
      this.ownerDidOf(agreement.agents.owner),
      this.ownerDidOf(agreement.peers.owner),
      this.bus.call(FindHostedAgent, { did: pair.callee }),
    ]);
    return this.draft(agreement, pair, issuer, agent?.runtime ?? null);
  }

  private async draft(
    agreement: Named,
    { caller: audience, callee: subject }: Pair,
    issuer: string,
    runtime: DecisionInputs['runtime'] | null | 'untried',
  ): Promise<Proposal> {
    const catalog = await this.scopes.catalog();
    const draft = draftOf(
      { ...grantOf(agreement), subject, audience },
      {
        issuer,
        connectionId: mintId('conn'),
        proposalId: mintId('prop'),
        now: new Date(),
        catalog,
      },
    );
    if (runtime !== 'untried') await this.scopes.assertWorkable(draft, catalog, runtime);
    return draft;
  }

  private async ownerDidOf(name: string): Promise<string | undefined> {
    const { owner } = await this.bus.call(FindOwner, { name });
    if (!owner?.holdsOwnKey) return owner?.did;
    throw new HandfastError(
      'signature_required',
      `The owner ${name} holds its own key, so its agents are in no group. Pair them one by one.`,
    );
  }

  /** All that any of the callees is declared to do. Those yet to come may enforce actions. */
  private async declaredAmong({ agents }: Named): Promise<DecisionInputs['runtime']> {
    const members = await this.db
      .selectFrom('members')
      .select('did')
      .where('owner', '=', agents.owner)
      .where(sql<boolean>`is_in_group(members, ${JSON.stringify(agents)})`)
      .execute();
    const among = members.map(({ did }) => did);
    const { items } = await this.bus.call(ListHostedAgents, { among, limit: SAMPLED_AGENTS });
    const runtimes = items.flatMap(({ runtime }) => runtime ?? []);
    return {
      enforcesActions: runtimes.length === 0 || runtimes.some((one) => one.enforcesActions),
      obligations: runtimes.flatMap(({ obligations }) => obligations),
    };
  }
}
