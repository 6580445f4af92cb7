import { CALL_ACTION } from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import { GetStanding, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { isAmong } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { Registrations } from '../registrations/registrations.ts';
import { GrantStates } from './grant-states.ts';

type Standing = ReplyOf<typeof GetStanding>;

/** Why an agent stands as it does, and what its grants leave of its calls. */
@Controller()
export class StandingController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly registrations: Registrations,
    private readonly states: GrantStates,
  ) {}

  @Handles(GetStanding)
  async get({ agent, withBasis }: RequestOf<typeof GetStanding>): Promise<Standing> {
    const row = await this.registrations.get(agent);
    const { time: since, change } = await this.db
      .selectFrom('agent_changes')
      .select(['time', 'change'])
      .where('agent_id', '=', row.agent_id)
      .where(sql<boolean>`change ->> 'to' is not null`)
      .orderBy('position', 'desc')
      .limit(1)
      .executeTakeFirstOrThrow();
    const { reasonCode, basis, restrictions, successor } = change;
    return {
      ...row,
      since,
      reasonCode,
      basis: withBasis ? basis : undefined,
      restrictions,
      successor,
      mayCall: await this.calleesOf(row.agent_id),
    };
  }

  private async calleesOf(agentId: string): Promise<Standing['mayCall']> {
    const grants = await this.db
      .selectFrom('grants')
      .select(['terms', 'path'])
      .where('agent_id', '=', agentId)
      .where(
        sql<boolean>`(terms::jsonb -> 'action_classes' ? ${CALL_ACTION} or terms::jsonb -> 'prohibitions' ? ${CALL_ACTION})`,
      )
      .execute();
    if (grants.length === 0) return 'ungranted';
    const stateOf = await this.states.of(grants);
    const scopes = grants
      .filter(
        (grant) => stateOf(grant) === 'active' && !grant.terms.prohibitions?.includes(CALL_ACTION),
      )
      .map(({ terms }) => terms.resource_scope ?? []);
    if (scopes.some((scope) => scope.length === 0)) return 'any';
    const callees = await this.db
      .selectFrom('agents')
      .select('name')
      .where(isAmong('agent_id', scopes.flat()))
      .orderBy('name')
      .execute();
    return callees.map(({ name }) => name);
  }
}
