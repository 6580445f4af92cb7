import { Handles } from '@handfast/bus';
import { CedarEngine } from '@handfast/cedar';
import {
  GetGuardrail,
  type GuardrailVersion,
  ListGuardrails,
  type Page,
  type PolicyEvent,
  RemoveGuardrail,
  type ReplyOf,
  type RequestOf,
  SetGuardrail,
  ValidatePolicy,
} from '@handfast/contracts';
import { examineSource, warningsOrThrow } from '@handfast/decision';
import { overLimit } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { findUnportable } from '@handfast/json';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, type SelectQueryBuilder, sql } from 'kysely';
import { z } from 'zod';
import { guardrailDecider, guardrailNotFound, streamOf } from './guardrail.ts';
import type { GuardrailTables } from './guardrails.projection.ts';

/** For all agents, and again for each one. Every guardrail is evaluated on every call. */
const MAX_GUARDRAILS = 32;

/** The last version of a name that has none in force. */
const IS_REMOVED = sql<boolean>`not in_force and not exists (
  select from guardrails as later where later.name = guardrails.name and later.version > guardrails.version
)`;

type Row = GuardrailVersion & { position: number };

@Controller()
export class GuardrailsController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<GuardrailTables>,
    private readonly engine: CedarEngine,
  ) {}

  @Handles(ValidatePolicy)
  async validate({
    source,
    kind,
  }: RequestOf<typeof ValidatePolicy>): Promise<ReplyOf<typeof ValidatePolicy>> {
    const unportable = findUnportable(source);
    const findings = unportable
      ? { errors: [{ message: `The ${kind} holds ${unportable}.` }], warnings: [] }
      : await examineSource(this.engine, source, kind);
    return { valid: findings.errors.length === 0, ...findings };
  }

  @Handles(SetGuardrail)
  async set({
    actor,
    ...change
  }: RequestOf<typeof SetGuardrail>): Promise<ReplyOf<typeof SetGuardrail>> {
    const { name, source, agent } = change;
    const warnings = warningsOrThrow(await this.validate({ source, kind: 'guardrail' }));
    await this.assertRoom(name, agent);
    const command = { type: 'set', ...change } as const;
    const version = await this.log.execute(streamOf(name), guardrailDecider, command, { actor });
    return { ...version, warnings };
  }

  @Handles(RemoveGuardrail)
  remove({ name, actor }: RequestOf<typeof RemoveGuardrail>): Promise<GuardrailVersion> {
    return this.log.execute(streamOf(name), guardrailDecider, { type: 'remove', name }, { actor });
  }

  @Handles(GetGuardrail)
  async get({ name, version }: RequestOf<typeof GetGuardrail>): Promise<GuardrailVersion> {
    let query = this.versions.where('name', '=', name);
    if (version !== undefined) query = query.where('version', '=', version);
    const found = await query.limit(1).executeTakeFirst();
    if (!found) throw guardrailNotFound(name, version);
    return found;
  }

  @Handles(ListGuardrails)
  async list({
    name,
    agent,
    removed,
    cursor,
    limit,
  }: RequestOf<typeof ListGuardrails>): Promise<Page<GuardrailVersion>> {
    if (name) await this.get({ name });
    const listed = removed ? IS_REMOVED : sql<boolean>`in_force`;
    let query = this.versions
      .where(name ? sql<boolean>`name = ${name}` : listed)
      .where('position', '<', decodeCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER);
    if (agent) query = query.where(sql<boolean>`(agent is null or agent = ${agent})`);
    const rows = await query.limit(limit + 1).execute();
    return pageFrom(
      rows,
      limit,
      (row) => row.position,
      (row) => row,
    );
  }

  private get versions(): SelectQueryBuilder<GuardrailTables, 'guardrails', Row> {
    return this.db
      .selectFrom('guardrails')
      .select(['position', 'name', 'version', 'agent', 'digest', 'source'])
      .select(['in_force as inForce', 'set_at as setAt', 'set_by as setBy'])
      .select(sql<boolean>`observe is true`.as('observe'))
      .orderBy('position', 'desc');
  }

  private async assertRoom(name: string, given: string | null | undefined): Promise<void> {
    const inForce = this.db.selectFrom('guardrails').select('agent').where('in_force', '=', true);
    const current = await inForce.where('name', '=', name).executeTakeFirst();
    const agent = given === undefined ? (current?.agent ?? null) : given;
    const others = inForce.where('name', '<>', name).where('agent', 'is not distinct from', agent);
    const count = (await others.execute()).length + 1;
    if (count <= MAX_GUARDRAILS) return;
    throw overLimit(
      `The limit is ${MAX_GUARDRAILS} guardrails for ${agent ?? 'all agents'}. One can hold many rules.`,
      { limit: MAX_GUARDRAILS, count },
    );
  }
}
