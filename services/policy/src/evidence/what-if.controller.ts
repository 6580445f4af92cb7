import { setImmediate as nextTurn } from 'node:timers/promises';
import { Handles } from '@handfast/bus';
import { CedarEngine } from '@handfast/cedar';
import { type DraftEffect, type PolicyEvent, type RequestOf, TryDraft } from '@handfast/contracts';
import {
  amendmentOf,
  ANONYMOUS,
  decideUnder,
  type Draft,
  enforceTheSame,
  examineSource,
  type Guardrail,
  type GuardrailRef,
  type Reason,
  statementOf,
  tidySource,
} from '@handfast/decision';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { EventLog, type StoredEvent } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Guardrails } from '../guardrails/guardrails.ts';
import { Standings } from '../standings/standings.ts';

type Query = RequestOf<typeof TryDraft>;

type Recorded = StoredEvent<Extract<PolicyEvent, { type: 'CallDecided' }>>;

const WINDOW = 500;
/** Live calls share this thread, and get a turn after so many. */
const CALLS_PER_TURN = 20;

const FAILURES: Reason[] = [
  'guardrail_error',
  'policy_error',
  'input_unrepresentable',
  'input_too_large',
];

/** A guardrail that is moved or narrowed changes the calls that it leaves, too. */
const bearsOn = ({ guards, replaces }: Draft, callee: string, over: GuardrailRef[] = []): boolean =>
  guards === undefined || guards === callee || over.some(({ name }) => name === replaces);

@Controller()
export class WhatIfController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly engine: CedarEngine,
    private readonly standings: Standings,
    private readonly guardrails: Guardrails,
  ) {}

  @Handles(TryDraft)
  async try(query: Query): Promise<DraftEffect> {
    const draft = await this.draftOf(query);
    const amend = amendmentOf(draft);
    const counts = { calls: 0, unchanged: 0, newlyDenied: 0, newlyAllowed: 0, failing: 0 };
    const effect = { kind: draft.kind, ...counts, erased: 0, undecidable: 0, more: false };
    const changes = new Map<string, DraftEffect['changes'][number]>();
    const inForce = new Map<string, Guardrail[]>();

    for await (const { id, data, content } of this.latestCalls(query)) {
      const { callee } = data;
      // A call that had no terms can be tried only on a guardrail.
      if (data.termsDigest === null && draft.kind === 'policy') continue;
      if (!inForce.has(callee)) inForce.set(callee, await this.guardrails.enforcedOn(callee));
      const guardrails = inForce.get(callee);
      const isCurrent = query.against === 'current';
      if (!bearsOn(draft, callee, isCurrent ? guardrails : data.guardrails)) continue;
      effect.more = effect.calls === query.limit;
      if (effect.more) break;
      if (++effect.calls % CALLS_PER_TURN === 0) await nextTurn();
      const then = await this.standings.rulesBehind(data, content?.inputs);
      if (!then || !content || content.messageErased) {
        effect.erased += 1;
        continue;
      }
      const before = isCurrent ? { ...then, guardrails } : then;
      const rules = amend(before, callee);
      if (isCurrent && enforceTheSame(before, rules)) {
        effect.unchanged += 1;
        continue;
      }
      const was = isCurrent ? decideUnder(content.inputs, before) : data;
      const decided = decideUnder(content.inputs, rules);
      if (!was || !decided) effect.undecidable += 1;
      else if (decided.decision === was.decision) effect.unchanged += 1;
      else {
        effect[decided.decision === 'allow' ? 'newlyAllowed' : 'newlyDenied'] += 1;
        const hasFailed = FAILURES.includes(decided.reason);
        if (hasFailed) effect.failing += 1;
        const [rule] = decided.rules;
        const change = {
          caller: data.caller ?? ANONYMOUS,
          callee,
          was: { decision: was.decision, reason: was.reason },
          becomes: { decision: decided.decision, reason: decided.reason },
          rule: rule === undefined ? null : { id: rule, text: statementOf(rules, rule) },
        };
        const key = JSON.stringify(change);
        const error = hasFailed ? (decided.errors[0] ?? null) : null;
        const row = changes.get(key) ?? { ...change, error, calls: 0, example: id };
        changes.set(key, row);
        row.calls += 1;
      }
    }
    return {
      ...effect,
      archivedThrough: effect.more ? undefined : await this.log.archivedThrough(query.from),
      changes: [...changes.values()].sort((a, b) => b.calls - a.calls),
    };
  }

  private async draftOf(query: Query): Promise<Draft> {
    const source = tidySource(query.source);
    const { replaces, guards } = query;
    const { kind: given = (replaces ?? guards) === undefined ? undefined : 'guardrail' } = query;
    if (given === 'policy' && guards !== undefined)
      throw invalidRequest('Only a guardrail guards an agent.');
    const [fault] = (await examineSource(this.engine, source, given ?? 'policy')).errors;
    if (fault) throw new HandfastError('policy_invalid', fault.message);
    const outlines = this.engine.outlinesOf({ id: sha256(source), sources: [source] });
    const permits = outlines.some(({ effect }) => effect === 'permit');
    return { kind: given ?? (permits ? 'policy' : 'guardrail'), source, replaces, guards };
  }

  /** The calls made with a genuine token or observed, newest first. No rule bears on any other. */
  private async *latestCalls({ connection, callee, from, until }: Query): AsyncGenerator<Recorded> {
    const { position: start } = await (from === undefined ? this.log.start() : this.log.seek(from));
    const { position: end } = await this.log.seek(until);
    for (let through = end; through > start; through -= WINDOW) {
      const events = await this.log.between(Math.max(start, through - WINDOW), through, {
        type: 'CallDecided',
        where: { connectionId: connection, callee },
      });
      for (const event of events.reverse())
        if (
          event.type === 'CallDecided' &&
          event.data.connectionId !== null &&
          !event.data.underWay
        )
          yield event;
    }
  }
}
