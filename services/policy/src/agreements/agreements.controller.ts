import { Handles } from '@handfast/bus';
import {
  type Agreement,
  type AgreementEffect,
  DescribeAgreement,
  GetAgreement,
  ListAgreements,
  type Page,
  type PolicyEvent,
  PreviewAgreement,
  RemoveAgreement,
  type ReplyOf,
  type RequestOf,
  SetAgreement,
  SettleAgent,
} from '@handfast/contracts';
import { HandfastError, overLimit } from '@handfast/errors';
import { EventLog, Follower, Turns } from '@handfast/event-log';
import { describeObligations } from '@handfast/obligations';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { inForce } from '../observing/observed-cases.ts';
import { agreementDecider, agreementNotFound, assertWrittenBy, streamOf } from './agreement.ts';
import { Drafts } from './drafts.ts';
import { effectOf } from './effect.ts';
import { hasPartyAmong, isAnothers, isIn, rosterOf } from './groups.ts';
import { Pairs } from './pairs.ts';

/** For one owner's agents. */
const MAX_AGREEMENTS = 1_000;
const MAX_OVERLAPS = 10;

/** From the two groups' words alone, so that it says nothing of the agents that there are. */
const COULD_SHARE_CALLERS = sql`not exists (
  select from jsonb_each(this.body #> '{peers,labels}')
  where other.body #> '{peers,labels}' -> key <> value
) and (this.body #> '{peers,names}' is null or other.body #> '{peers,names}' is null
  or other.body #> '{peers,names}' ?| array(select jsonb_array_elements_text(this.body #> '{peers,names}'))
)`;

@Controller()
export class AgreementsController {
  /** A preview can take seconds, so an owner's share one connection to the database. */
  private readonly previews = new Turns();

  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<Tables>,
    private readonly drafts: Drafts,
    private readonly pairs: Pairs,
    private readonly follower: Follower,
  ) {}

  @Handles(SetAgreement)
  async set({
    name,
    owners,
    actor,
    ifVersion,
    ...terms
  }: RequestOf<typeof SetAgreement>): Promise<ReplyOf<typeof SetAgreement>> {
    assertWrittenBy(owners, terms);
    await this.assertRoom(name, terms.agents.owner);
    const warnings = await this.drafts.vet({ name, ...terms }, owners);
    const command = { type: 'set', name, owners, terms, ifVersion } as const;
    const agreement = await this.log.execute(streamOf(name), agreementDecider, command, { actor });
    await this.settle(agreement, actor);
    warnings.push(...(await this.overlapsOf(agreement, owners)));
    return { ...agreement, warnings: warnings.length > 0 ? warnings : undefined };
  }

  @Handles(PreviewAgreement)
  async preview({
    terms,
    onlyStops,
    ...asked
  }: RequestOf<typeof PreviewAgreement>): Promise<AgreementEffect> {
    const { name, owners } = asked;
    const latest = await this.log.load(streamOf(name), agreementDecider);
    agreementDecider.decide(
      latest,
      terms ? { type: 'set', terms, ...asked } : { type: 'remove', ...asked },
    );
    if (terms) await this.assertRoom(name, terms.agents.owner);
    else if (onlyStops) await this.assertOnlyStops(name);
    const warnings = terms ? await this.drafts.vet({ name, ...terms }, owners) : [];
    const plain = terms ? await this.drafts.plainTermsOf({ name, ...terms }) : null;
    const change = { name, was: latest?.inForce ? latest : undefined, will: terms };
    const effect = await this.previews.take(owners?.join() ?? '', () =>
      effectOf(this.db, change, owners),
    );
    return { ...effect, plain, warnings: [...warnings, ...effect.warnings] };
  }

  @Handles(RemoveAgreement)
  async remove({
    name,
    owners,
    actor,
    onlyStops,
  }: RequestOf<typeof RemoveAgreement>): Promise<Agreement> {
    if (onlyStops) await this.assertOnlyStops(name);
    const command = { type: 'remove', name, owners } as const;
    const agreement = await this.log.execute(streamOf(name), agreementDecider, command, { actor });
    await this.settle(agreement, actor);
    return agreement;
  }

  @Handles(SettleAgent)
  async settleAgent({ did, actor }: RequestOf<typeof SettleAgent>): Promise<object> {
    await this.follower.catchUp();
    await this.pairs.settleWhere(sql`subject = ${did} or audience = ${did}`, actor);
    return {};
  }

  @Handles(GetAgreement)
  async get({ name, owners }: RequestOf<typeof GetAgreement>): Promise<Agreement> {
    const agreement = await this.log.load(streamOf(name), agreementDecider);
    if (!agreement?.inForce) throw agreementNotFound(name);
    const parties = [agreement.agents.owner, agreement.peers.owner];
    if (owners && !parties.some((owner) => owners.includes(owner)))
      throw new HandfastError('not_permitted', `The agreement ${name} is between other owners.`);
    return agreement;
  }

  @Handles(DescribeAgreement)
  async describe({
    name,
    owners,
  }: RequestOf<typeof DescribeAgreement>): Promise<ReplyOf<typeof DescribeAgreement>> {
    const agreement = await this.get({ name, owners });
    const { connections } = await this.db
      .selectFrom('connections')
      .select(sql<number>`count(*)::int`.as('connections'))
      .where('agreement', '=', name)
      .where('status', '<>', 'revoked')
      .executeTakeFirstOrThrow();
    const [callers, callees, plain] = await Promise.all([
      rosterOf(this.db, isIn(agreement.peers), owners),
      rosterOf(this.db, isIn(agreement.agents), owners),
      this.drafts.plainTermsOf(agreement),
    ]);
    const limits = agreement.obligations.map((one) => describeObligations([one]).join(' '));
    const teams = [agreement.peers.owner, agreement.agents.owner];
    const partlySeen = teams.filter((team) => isAnothers(team, owners));
    return { ...agreement, connections, callers, callees, partlySeen, plain, limits };
  }

  @Handles(ListAgreements)
  async list({
    cursor,
    limit,
    owners,
    search = '',
  }: RequestOf<typeof ListAgreements>): Promise<Page<Agreement>> {
    const rows = await this.db
      .selectFrom('agreements')
      .select(['name', 'body'])
      .where('name', '>', decodeCursor(cursor, z.string()) ?? '')
      .where(hasPartyAmong(owners))
      .where(sql<boolean>`strpos(concat_ws(' ', name, caller_owner, callee_owner), ${search}) > 0`)
      .orderBy('name')
      .limit(limit + 1)
      .execute();
    return pageFrom(
      rows,
      limit,
      ({ name }) => name,
      ({ body }) => body,
    );
  }

  /** It may also take the place of another agreement between the same owners. */
  private settle({ name, agents, peers }: Agreement, actor: string): Promise<void> {
    return this.pairs.settleWhere(
      sql`agreement = ${name}
        or subject in (select did from members where owner = ${agents.owner})
          and audience in (select did from members where owner = ${peers.owner})`,
      actor,
    );
  }

  /** Only a name decides which of two applies, so a lax one could hide a strict one unnoticed. */
  private async overlapsOf(
    { name, peers }: Agreement,
    owners: string[] | undefined,
  ): Promise<string[]> {
    const share = (group: 'agents' | 'peers', owner: string): unknown => sql`exists (
      select from members where owner = ${sql.ref(owner)}
        and is_in_group(members, this.body -> ${sql.lit(group)})
        and is_in_group(members, other.body -> ${sql.lit(group)})
    )`;
    const shareCallers = isAnothers(peers.owner, owners)
      ? COULD_SHARE_CALLERS
      : share('peers', 'this.caller_owner');
    const { rows } = await sql<{ other: string }>`
      select other.name as other from agreements as this
      join agreements as other using (callee_owner, caller_owner)
      where this.name = ${name} and other.name <> this.name
        and ${share('agents', 'this.callee_owner')} and ${shareCallers}
      order by other.name limit ${MAX_OVERLAPS}`.execute(this.db);
    return rows.map(({ other }) => {
      const [first, second] = [name, other].sort();
      return `Where both cover a pair, ${first} applies and ${second} does not: the first by name wins.`;
    });
  }

  private async assertRoom(name: string, owner: string): Promise<void> {
    const { count } = await this.db
      .selectFrom('agreements')
      .select(sql<number>`count(*)::int + 1`.as('count'))
      .where('callee_owner', '=', owner)
      .where('name', '<>', name)
      .executeTakeFirstOrThrow();
    if (count <= MAX_AGREEMENTS) return;
    const message = `The limit is ${MAX_AGREEMENTS} agreements for one owner's agents.`;
    throw overLimit(message, { limit: MAX_AGREEMENTS, count });
  }

  /** A pair falls to the next agreement by name, whose terms may be wider, or else to observing. */
  private async assertOnlyStops(name: string): Promise<void> {
    const { rows: observed } = await sql<{ name: string }>`
      select members.name from agreements join members on owner = callee_owner
      where agreements.name = ${name} and is_in_group(members, body::jsonb -> 'agents')
        and did in (select agent from ${inForce(this.db).as('observed')}) limit 1`.execute(this.db);
    if (observed[0]) {
      const message = `${observed[0].name} is observed, so without ${name} its callers would have no terms. End that first.`;
      throw new HandfastError('not_permitted', message);
    }
    const { rows } = await sql<{ name: string }>`
      select next.name from agreements as this join agreements as next using (callee_owner, caller_owner)
      where this.name = ${name} and next.name > this.name limit 1`.execute(this.db);
    if (!rows[0]) return;
    const message = `${rows[0].name} could take the place of ${name}. Remove that first, or freeze an owner.`;
    throw new HandfastError('not_permitted', message);
  }
}
