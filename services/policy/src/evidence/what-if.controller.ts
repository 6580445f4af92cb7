import { setImmediate as nextTurn } from 'node:timers/promises';
import { Handles } from '@handfast/bus';
import { CedarEngine } from '@handfast/cedar';
import { type DraftEffect, type PolicyEvent, type RequestOf, TryDraft } from '@handfast/contracts';
import {
  amendmentOf,
  ANONYMOUS,
  decideUnder,
  type Draft,
  examineSource,
  statementOf,
  tidySource,
} from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { EventLog, type StoredEvent } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Standings } from '../standings/standings.ts';

type Query = RequestOf<typeof TryDraft>;

type Recorded = StoredEvent<Extract<PolicyEvent, { type: 'CallDecided' }>>;

const WINDOW = 500;
/** Live calls share this thread, and get a turn after so many. */
const CALLS_PER_TURN = 20;

@Controller()
export class WhatIfController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly engine: CedarEngine,
    private readonly standings: Standings,
  ) {}

  @Handles(TryDraft)
  async try(query: Query): Promise<DraftEffect> {
    const draft = await this.draftOf(query);
    const amend = amendmentOf(draft);
    const counts = { calls: 0, unchanged: 0, newlyDenied: 0, newlyAllowed: 0 };
    const effect = { kind: draft.kind, ...counts, erased: 0, undecidable: 0, more: false };
    const changes = new Map<string, DraftEffect['changes'][number]>();

    for await (const { id, data, content } of this.latestCalls(query)) {
      // A call that had no terms can be tried only on a guardrail.
      if (data.termsDigest === null && draft.kind === 'policy') continue;
      effect.more = effect.calls === query.limit;
      if (effect.more) break;
      if (++effect.calls % CALLS_PER_TURN === 0) await nextTurn();
      const then = await this.standings.rulesBehind(data, content?.inputs);
      if (!then || !content || content.messageErased) {
        effect.erased += 1;
        continue;
      }
      const rules = amend(then);
      const decided = decideUnder(content.inputs, rules);
      if (!decided) effect.undecidable += 1;
      else if (decided.decision === data.decision) effect.unchanged += 1;
      else {
        effect[decided.decision === 'allow' ? 'newlyAllowed' : 'newlyDenied'] += 1;
        const [rule] = decided.rules;
        const change = {
          caller: data.caller ?? ANONYMOUS,
          callee: data.callee,
          was: { decision: data.decision, reason: data.reason },
          becomes: { decision: decided.decision, reason: decided.reason },
          rule: rule === undefined ? null : { id: rule, text: statementOf(rules, rule) },
        };
        const key = JSON.stringify(change);
        const row = changes.get(key) ?? { ...change, calls: 0, example: id };
        changes.set(key, row);
        row.calls += 1;
      }
    }
    return { ...effect, changes: [...changes.values()].sort((a, b) => b.calls - a.calls) };
  }

  private async draftOf(query: Query): Promise<Draft> {
    const source = tidySource(query.source);
    const { replaces, kind: given = replaces === undefined ? undefined : 'guardrail' } = query;
    const [fault] = (await examineSource(this.engine, source, given ?? 'policy')).errors;
    if (fault) throw new HandfastError('policy_invalid', fault.message);
    const outlines = this.engine.outlinesOf({ id: sha256(source), sources: [source] });
    const permits = outlines.some(({ effect }) => effect === 'permit');
    return { kind: given ?? (permits ? 'policy' : 'guardrail'), source, replaces };
  }

  /** The calls made with a genuine token or observed, newest first. No rule bears on any other. */
  private async *latestCalls({ connection, callee, from, until }: Query): AsyncGenerator<Recorded> {
    const start = from === undefined ? 0 : (await this.log.seek(from)).position;
    const { position: end } = await this.log.seek(until);
    for (let through = end; through > start; through -= WINDOW) {
      const events = await this.log.between(Math.max(start, through - WINDOW), through, {
        type: 'CallDecided',
        where: { connectionId: connection, callee },
      });
      for (const event of events.reverse())
        if (event.type === 'CallDecided' && event.data.connectionId !== null) yield event;
    }
  }
}
