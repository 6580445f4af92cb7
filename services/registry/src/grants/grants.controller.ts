import {
  arpaError,
  assertEvaluable,
  CALL_ACTION,
  grantRecordOf,
  GrantScope,
  type GrantState,
  type GrantTerms,
  inherit,
  isTerminal,
  parseAgentId,
  proofRefOf,
  recordDigestOf,
} from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import {
  ChangeGrant,
  GetGrant,
  type IssuedGrant,
  IssueGrant,
  ListGrants,
  type Page,
  type RegistryEvent,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { invalidRequest, overLimit } from '@handfast/errors';
import { EventLog, newId } from '@handfast/event-log';
import { decodeCursor, pageFrom, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { Enforcement } from '../registrations/enforcement.ts';
import { Registrations } from '../registrations/registrations.ts';
import type { Settings } from '../settings.ts';
import { assertEarlier } from './earlier.ts';
import { type Grant, grantDecider, grantNotFound } from './grant.ts';
import { GrantStates } from './grant-states.ts';

type Request = RequestOf<typeof IssueGrant>;
type Stored = Pick<Grant, 'terms' | 'status' | 'digest' | 'path'>;

/** The gate reads an agent's live grants for each of its calls. */
const MAX_LIVE_GRANTS = 256;
const DEFAULT_LIFETIME_MS = 30 * 86_400_000;

const inUtc = (time: string | number): string => new Date(time).toISOString();

function warningsOf({
  action_classes: actions,
  resource_scope: resources = [],
}: GrantTerms): string[] | undefined {
  const unknown = resources.filter((resource) => !parseAgentId(resource));
  return unknown.length > 0 && actions.includes(CALL_ACTION)
    ? unknown.map((resource) => `No agent is registered as ${resource}, so that allows no call.`)
    : undefined;
}

@Controller()
export class GrantsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<RegistryEvent>,
    private readonly registrations: Registrations,
    private readonly states: GrantStates,
    private readonly enforcement: Enforcement,
  ) {}

  @Handles(IssueGrant)
  async issue(request: Request): Promise<ReplyOf<typeof IssueGrant>> {
    const { HANDFAST_PUBLIC_URL: url } = this.settings;
    const parent =
      request.derives_from === undefined ? undefined : await this.load(request.derives_from);
    const above = await Promise.all((parent?.path ?? []).map((id) => this.load(id)));
    const terms = await this.termsOf(request, parent?.terms);
    assertEvaluable(terms);
    await this.checkSuperseded(terms);
    await this.checkRoom(terms);
    const grant = {
      terms,
      digest: recordDigestOf(grantRecordOf(terms, 'active', url)),
      domain: this.states.domainOf(terms.subject.principal),
    };
    const issued = await this.db.transaction().execute(async (tx) => {
      const { ifEarlier, actor } = request;
      if (ifEarlier !== undefined) await assertEarlier(tx, terms, ifEarlier);
      const command = { type: 'Issue', grant, above } as const;
      return this.log.execute(terms.record_id, grantDecider, command, { actor, tx });
    });
    this.log.announce();
    // An agent's first grant for calls narrows what its connections allowed until then.
    await this.enforcement.confirm({
      stops: terms.action_classes.includes(CALL_ACTION),
      advice: `Its id is ${terms.record_id}. Giving the command again would make a second grant.`,
    });
    return { ...(await this.shown(issued)), warnings: warningsOf(terms) };
  }

  @Handles(ChangeGrant)
  async change({ id, status: to, actor }: RequestOf<typeof ChangeGrant>): Promise<IssuedGrant> {
    await this.load(id);
    const grant = await this.log.execute(id, grantDecider, { type: 'Move', to }, { actor });
    await this.enforcement.confirm({ stops: to !== 'active' });
    return this.shown(grant);
  }

  @Handles(GetGrant)
  async get({ id }: RequestOf<typeof GetGrant>): Promise<IssuedGrant> {
    return this.shown(await this.load(id));
  }

  @Handles(ListGrants)
  async list({
    agent,
    principal,
    status,
    cursor,
    limit,
  }: RequestOf<typeof ListGrants>): Promise<Page<IssuedGrant>> {
    const agent_id = agent && (await this.registrations.get(agent)).agent_id;
    const rows = await this.db
      .selectFrom('grants')
      .selectAll()
      .where((eb) => eb.and({ agent_id, principal, status }))
      .where('position', '<', decodeCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER)
      .orderBy('position', 'desc')
      .limit(limit + 1)
      .execute();
    const stateOf = await this.states.of(rows);
    return pageFrom(
      rows,
      limit,
      (row) => row.position,
      (row) => this.viewOf(row, stateOf(row)),
    );
  }

  private async termsOf(request: Request, parent: GrantTerms | undefined): Promise<GrantTerms> {
    const principal = request.principal ?? parent?.subject.principal;
    if (!principal) throw invalidRequest('A grant needs a principal, or a parent to derive from.');
    const { delegates, delegation_mode } = request;
    if (Boolean(delegates?.length) !== (delegation_mode === 'delegable_to_named_agents'))
      throw invalidRequest(
        'Delegates go with the mode delegable_to_named_agents, which needs them.',
      );
    const { agent_id: agent, name, status } = await this.registrations.get(request.agent);
    if (isTerminal(status))
      throw arpaError('transition_invalid', `${name} is ${status}, and can be granted nothing`);

    const scope = GrantScope.parse(request);
    // The resource of a call is the callee's registry id, by whichever name it was given.
    if (scope.resource_scope && scope.action_classes.includes(CALL_ACTION)) {
      const idOf = async (resource: string): Promise<string> =>
        (await this.registrations.find(resource))?.agent_id ?? resource;
      scope.resource_scope = await Promise.all(scope.resource_scope.map(idOf));
    }
    const now = Date.now();
    const from = Math.max(
      now,
      Date.parse(request.effective_from ?? parent?.effective_from ?? inUtc(now)),
    );
    return {
      record_id: `urn:uuid:${newId()}`,
      issuer: principal,
      subject: { principal, agent },
      issued_at: inUtc(now),
      effective_from: inUtc(from),
      effective_until: inUtc(
        request.effective_until ?? parent?.effective_until ?? from + DEFAULT_LIFETIME_MS,
      ),
      ...(parent ? inherit(parent, scope) : scope),
      delegation_mode,
      delegates:
        delegates &&
        (await Promise.all(
          delegates.map(async (one) => (await this.registrations.get(one)).agent_id),
        )),
      derives_from: parent?.record_id,
      supersedes: request.supersedes,
    };
  }

  /** A successor must not be a way round a suspension or a revocation. */
  private async checkSuperseded({ subject, supersedes = [] }: GrantTerms): Promise<void> {
    for (const id of supersedes) {
      const { terms, status } = await this.load(id);
      if (terms.subject.agent !== subject.agent || terms.subject.principal !== subject.principal)
        throw invalidRequest(`The grant ${id} has another agent or principal.`);
      if (status !== 'active')
        throw arpaError(
          'transition_invalid',
          `The grant ${id} is ${status}, so nothing can supersede it`,
        );
    }
  }

  private async checkRoom({ subject, issued_at: now }: GrantTerms): Promise<void> {
    const { live } = await this.db
      .selectFrom('grants')
      .select((eb) => eb.fn.countAll<number>().as('live'))
      .where('agent_id', '=', subject.agent)
      .where('status', '!=', 'revoked')
      .where(sql<boolean>`terms ->> 'effective_until' > ${now}`)
      .executeTakeFirstOrThrow();
    if (live >= MAX_LIVE_GRANTS)
      throw overLimit(
        `The agent has reached the limit of ${MAX_LIVE_GRANTS} live grants. Revoke one first.`,
        { limit: MAX_LIVE_GRANTS, count: live + 1 },
      );
  }

  private async load(id: string): Promise<Stored> {
    const row = await this.db
      .selectFrom('grants')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirst();
    if (!row) throw grantNotFound(id);
    return row;
  }

  private async shown(grant: Stored): Promise<IssuedGrant> {
    const stateOf = await this.states.of([grant]);
    return this.viewOf(grant, stateOf(grant));
  }

  private viewOf({ terms, status, digest }: Stored, state: GrantState): IssuedGrant {
    const record = grantRecordOf(terms, status, this.settings.HANDFAST_PUBLIC_URL);
    return { ...record, proof_ref: proofRefOf(terms.record_id, digest), state };
  }
}
