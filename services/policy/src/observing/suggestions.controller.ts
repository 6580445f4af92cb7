import { Bus, Handles } from '@handfast/bus';
import { FindOwner, type RequestOf, SuggestAgreements, type Suggestion } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { isAmong, readClients } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { entriesFor, type Traffic, yamlOf } from './suggestion.ts';

type Seen = Traffic & { lastAt: Date; isStopped: boolean };
type Source = Suggestion['unidentified'][number];

const WEEK_MS = 7 * 86_400_000;
/** Each source is read from its decision, so only the latest calls' are. */
const MAX_READ = 200_000;
const READ_AT_ONCE = 2_000;
const MAX_USER_AGENTS = 3;

const memberOf = (table: 'caller' | 'callee', owners?: string[]): RawBuilder<unknown> => {
  const [name, owner] = [sql.ref(`${table}.name`), sql.ref(`${table}.owner`)];
  return sql`json_build_object('name', ${name}, 'owner', ${owner}, 'team', case
    when ${isAmong(`${table}.owner`, owners)} then (select count(*) from members where owner = ${owner})
  end)`;
};

@Controller()
export class SuggestionsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  @Handles(SuggestAgreements)
  async suggest({ from, among, owners }: RequestOf<typeof SuggestAgreements>): Promise<Suggestion> {
    const since = new Date(from ?? Date.now() - WEEK_MS);
    const isWanted = sql`time >= ${since} and ${isAmong('callee', among)}`;
    const seen = await this.pairsSeen(isWanted, owners);
    const ownKeys = await this.withOwnKeys(seen);
    const obstacleOf = ({ caller, callee, isStopped }: Seen): string | undefined => {
      if (isStopped) return 'Their connection has been stopped since.';
      if (caller.name === callee.name) return 'An agent cannot be paired with itself.';
      const owner = [caller.owner, callee.owner].find((name) => ownKeys.has(name));
      return owner && `The owner ${owner} holds its own key, so pair them yourself.`;
    };
    const existing = await this.db
      .selectFrom('agreements')
      .select(['name', 'callee_owner as agents', 'caller_owner as peers'])
      .execute();
    const suggestion = {
      agreements: entriesFor(
        seen.filter((one) => !obstacleOf(one)),
        existing,
      ),
      uncovered: seen.flatMap((one) => {
        const { caller, callee, calls, lastAt } = one;
        const why = obstacleOf(one);
        return why
          ? { caller: caller.name, callee: callee.name, why, calls, lastAt: lastAt.toISOString() }
          : [];
      }),
      ...(await this.sourcesSeen(isWanted)),
      archivedThrough: await this.log.archivedThrough(since.toISOString()),
    };
    return { ...suggestion, yaml: yamlOf(suggestion) };
  }

  /** Without those that have been given an agreement or a connection since. */
  private async pairsSeen(isWanted: RawBuilder<unknown>, owners?: string[]): Promise<Seen[]> {
    const ofPair = sql`audience = caller.did and subject = callee.did`;
    const { rows } = await sql<Seen>`
      select ${memberOf('caller', owners)} as caller, ${memberOf('callee', owners)} as callee, calls, "lastAt",
        exists (select from connections where ${ofPair} and stops_pair) as "isStopped"
      from (
        select caller as caller_did, callee as callee_did, count(*)::int as calls, max(time) as "lastAt"
        from observed_calls where caller is not null and ${isWanted} group by 1, 2
      ) as seen
      join members as caller on caller.did = caller_did
      join members as callee on callee.did = callee_did
      where not exists (select from agreement_between(caller.did, callee.did)) and not exists (
        select from connections where ${ofPair} and status = 'active' and expires_at > now()
      ) order by caller.name, callee.name`.execute(this.db);
    return rows;
  }

  private async withOwnKeys(seen: Seen[]): Promise<Set<string>> {
    const names = [...new Set(seen.flatMap(({ caller, callee }) => [caller.owner, callee.owner]))];
    const found = await Promise.all(names.map((name) => this.bus.call(FindOwner, { name })));
    return new Set(names.filter((_, index) => found[index]?.owner?.holdsOwnKey));
  }

  private async sourcesSeen(
    isWanted: RawBuilder<unknown>,
  ): Promise<Pick<Suggestion, 'unidentified' | 'unread'>> {
    const calls = this.db
      .selectFrom('observed_calls')
      .where(sql<boolean>`caller is null and ${isWanted}`);
    const sources = new Map<string | null, Source>();
    let before = Number.MAX_SAFE_INTEGER;
    for (let read = 0; read < MAX_READ; read += READ_AT_ONCE) {
      const rows = await calls
        .innerJoin('members', 'did', 'callee')
        .select(['position', 'time', 'name'])
        .where('position', '<', before)
        .orderBy('position', 'desc')
        .limit(READ_AT_ONCE)
        .execute();
      const found = await readClients(
        this.log,
        rows.map(({ position }) => position),
      );
      const clients = new Map(found.map(({ position, client }) => [position, client]));
      for (const { position, time, name } of rows) {
        const { address: source = null, userAgent } = clients.get(position) ?? {};
        const lastAt = time.toISOString();
        const one = sources.get(source) ?? { source, calls: 0, lastAt, agents: [], userAgents: [] };
        sources.set(source, one);
        one.calls += 1;
        if (!one.agents.includes(name)) one.agents.push(name);
        if (
          userAgent &&
          !one.userAgents.includes(userAgent) &&
          one.userAgents.length < MAX_USER_AGENTS
        )
          one.userAgents.push(userAgent);
        before = position;
      }
      if (rows.length < READ_AT_ONCE) break;
    }
    const { unread } = await calls
      .select(sql<number>`count(*)::int`.as('unread'))
      .where('position', '<', before)
      .executeTakeFirstOrThrow();
    return { unidentified: [...sources.values()].sort((a, b) => b.calls - a.calls), unread };
  }
}
