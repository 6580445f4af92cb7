import { type Terms, termsOf } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import { type Agreement, CanCall, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { checkAccess, type ConnectionStatus, describeReason } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { inForce } from '../observing/observed-cases.ts';
import { Standings } from '../standings/standings.ts';
import { Drafts, isUnusable } from './drafts.ts';
import { isKnownTo } from './groups.ts';
import { moveFor, type Pair } from './pair.ts';
import { Pairs } from './pairs.ts';

type Answer = ReplyOf<typeof CanCall>;
type Grounds = Pick<Answer, 'connectionId' | 'agreement'>;

const NONE: Grounds = { connectionId: null, agreement: null };

const no = (reason: string, explanation: string, grounds = NONE): Answer => ({
  allowed: false,
  reason,
  explanation,
  ...grounds,
});

const notConnected = (more = ''): Answer =>
  no('not_connected', describeReason({ reason: 'not_connected' }) + more);

/** Finds the connection as a call would, and asks the gate's own check of access. */
@Controller()
export class CanCallController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly pairs: Pairs,
    private readonly drafts: Drafts,
    private readonly standings: Standings,
  ) {}

  @Handles(CanCall)
  async canCall({ owners, ...pair }: RequestOf<typeof CanCall>): Promise<Answer> {
    // An agreement may cover a caller that the owner does not know, so "no" could be untrue.
    if (!(await this.knows(owners, pair.caller)))
      throw new HandfastError(
        'agent_not_found',
        'No such caller has dealt with your agents. Its own owner, or an admin, can ask about it.',
      );
    if (!(await this.knows(owners, pair.callee))) return notConnected();

    const state = await this.pairs.stateOf(pair);
    const { agreement, explicit, stop } = state;
    if (agreement && stop && !explicit) {
      const why = `The agreement ${agreement.name} covers the two, but ${stop} was suspended or revoked. To lift that: handfast connection reinstate ${stop}`;
      return no('pair_stopped', why, { connectionId: stop, agreement: agreement.name });
    }
    const move = moveFor(state, 'call', new Date());
    if (move.type === 'sign') return this.underAgreement(pair, move.agreement);

    const found = await this.db
      .selectFrom('connections')
      .select(['id as connectionId', 'agreement', 'status', 'terms'])
      .where('id', '=', sql<string>`(select connection_between(${pair.caller}, ${pair.callee}))`)
      .executeTakeFirst();
    const isGone = !found || (found.agreement && !agreement && found.status !== 'suspended');
    if (isGone) return this.unconnected(pair, !found);
    const { status, terms, ...grounds } = found;
    return this.judge(terms, status, grounds);
  }

  private async knows(owners: string[] | undefined, did: string): Promise<boolean> {
    if (!owners) return true;
    const { rows } = await sql`select where ${isKnownTo(owners, sql`${did}::text`)}`.execute(
      this.db,
    );
    return rows.length > 0;
  }

  /** The answer is that of enforcement, so it says when calls are getting through all the same. */
  private async unconnected({ callee }: Pair, isNew: boolean): Promise<Answer> {
    const observed =
      isNew && (await inForce(this.db).where('agent', '=', callee).executeTakeFirst());
    const meanwhile = observed
      ? ` The agent is observed until ${observed.until}, and is given such calls until then.`
      : '';
    return notConnected(meanwhile);
  }

  private async underAgreement(pair: Pair, agreement: Agreement): Promise<Answer> {
    const grounds = { connectionId: null, agreement: agreement.name };
    try {
      return await this.judge(
        termsOf(await this.drafts.forPair(agreement, pair)),
        'active',
        grounds,
      );
    } catch (error) {
      if (!isUnusable(error)) throw error;
      const why = `The agreement ${agreement.name} cannot be signed for the two. ${error.message}`;
      return no('agreement_unusable', why, grounds);
    }
  }

  private async judge(terms: Terms, status: ConnectionStatus, grounds: Grounds): Promise<Answer> {
    const [{ callee }, { caller }] = await Promise.all([
      this.standings.read(terms.subject),
      this.standings.callerOf(terms.audience),
    ]);
    const token = { check: 'genuine', status, termsDigest: '', caller } as const;
    const denial = checkAccess({ format: 1, time: new Date().toISOString(), callee, token }, terms);
    if (denial) return no(denial.reason, describeReason(denial), grounds);

    const { connectionId, agreement } = grounds;
    const signed = connectionId
      ? `, on ${connectionId}`
      : '. Its connection is signed at the next call';
    const explanation = agreement
      ? `The agreement ${agreement} allows it${signed}.`
      : `The connection ${connectionId} allows it.`;
    return {
      allowed: true,
      reason: agreement ? 'agreement' : 'connection',
      explanation,
      ...grounds,
    };
  }
}
