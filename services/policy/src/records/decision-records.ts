import { type DecisionContent, isAnonymous, type PolicyEvent } from '@handfast/contracts';
import { type Decision, isTokenReason, withDecidingGrants } from '@handfast/decision';
import { type EventKey, EventLog, type NewEvent, newId } from '@handfast/event-log';
import { Background, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { consequencesOf } from './consequences.ts';
import type { Settings } from '../settings.ts';
import type { Case } from '../standings/case.ts';

type DataOf<Type> = Extract<PolicyEvent, { type: Type }>['data'];

/** A committed decision. It is not new to a call that repeats the one it was made for. */
export interface Decided {
  id: string;
  data: DataOf<'CallDecided'>;
  isNew?: true;
}

/** A decision that is ready to be committed, with the events that go with it. */
export interface Entry {
  stream: string;
  events: NewEvent<PolicyEvent>[];
  decided: Decided;
  actor?: string;
}

export const streamOf = (id: string): string => `decision:${id}`;

/** One minute's refusals of one kind. */
interface Tally extends Pick<
  DataOf<'RefusalsCounted'>,
  'callee' | 'caller' | 'connectionId' | 'reason' | 'since' | 'underWay'
> {
  recorded: number;
  counted: number;
  /** When the latest was counted, and how often a count has been committed before the minute's end. */
  countedAt: number;
  early: number;
  /** The addresses of those that were recorded. */
  sources: Set<string>;
  /** The latest that was recorded. */
  like: Promise<string>;
}

const MINUTE_MS = 60_000;
/** The first refusal from each of so many addresses is recorded, past the rate. */
const MAX_SOURCES = 16;
/** A burst is counted once it has paused, so that summaries are soon right. A flood must wait. */
const PAUSE_MS = 1_000;
const MAX_EARLY_COUNTS = 2;

const hasPaused = ({ counted, countedAt }: Tally): boolean =>
  counted > 0 && Date.now() - countedAt >= PAUSE_MS;

/** Commits decisions. Callers cannot fill the log: past a rate, their refusals are only counted. */
@Injectable()
export class DecisionRecords implements OnApplicationShutdown {
  private readonly tallies = new Map<string, Tally>();

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<PolicyEvent>,
    background: Background,
  ) {
    background.repeat('count refusals', { everyMs: 5_000 }, () =>
      this.closeTallies(Date.now() - MINUTE_MS),
    );
  }

  /** Committing it throws `key_taken` if an earlier decision holds `key`. */
  entryOf(
    call: Case,
    { errors, ...decision }: Decision,
    taskId: string | null,
    key?: EventKey,
  ): Entry {
    const { inputs, rules, access, sender, client } = call;
    const id = newId();
    const data: DataOf<'CallDecided'> = {
      ...decision,
      callee: inputs.callee.did,
      connectionId: access?.connectionId ?? null,
      caller: access && !isAnonymous(access) ? access.caller : (sender?.caller ?? null),
      termsDigest: inputs.token.check === 'genuine' ? inputs.token.termsDigest : null,
      taskId,
      snapshot: inputs.callee.snapshot,
    };
    if (access?.line) data.line = access.line;
    if (inputs.guardrails) data.guardrails = inputs.guardrails;
    if (call.agreement) data.agreement = call.agreement;
    if (call.underWay) data.underWay = true;
    if (sender?.agent) data.agent = sender.agent;
    if (rules?.messageLifetime && inputs.call && !inputs.outbound)
      data.messageLifetime = rules.messageLifetime;
    const content = { client, inputs: withDecidingGrants(inputs), errors };
    const events: Entry['events'] = [{ id, type: 'CallDecided', data, content, key }];
    if (decision.obligations && taskId) {
      const timeoutMs = this.settings.HANDFAST_APPROVAL_TIMEOUT;
      events.push(...consequencesOf(call, decision, { decisionId: id, taskId }, timeoutMs));
    }
    return {
      stream: streamOf(id),
      events,
      decided: { id, data, isNew: true },
      actor: sender?.actor ?? access?.workload,
    };
  }

  async commit({ stream, events, decided, actor }: Entry): Promise<Decided> {
    await this.log.append(stream, 0, events, { actor });
    return decided;
  }

  /** A refusal that is only counted is given the id of a record like it. */
  async recordRefusal(
    refused: Case,
    decision: Decision,
    taskId: string | null,
  ): Promise<{ recordId: string; isOwn: boolean }> {
    const { reason } = decision;
    const [callee, connectionId] = [
      refused.inputs.callee.did,
      refused.access?.connectionId ?? null,
    ];
    const { sender, underWay } = refused;
    // Each key has its own tally, so that no flood hides which agents a stolen one has tried.
    const key = `${callee} ${connectionId} ${reason} ${underWay} ${sender && `${sender.actor} ${sender.caller}`}`;
    const tally = this.tallies.get(key);
    // A partner that goes on calling with a revoked bearer must not hide who else has it.
    const source = refused.client?.address;
    const isNewSource =
      tally &&
      (connectionId ?? sender?.actor) &&
      source &&
      tally.sources.size < MAX_SOURCES &&
      !tally.sources.has(source);
    if (
      tally &&
      !isNewSource &&
      tally.recorded >= (isTokenReason(reason) ? 1 : this.settings.HANDFAST_DENIALS_PER_MINUTE)
    ) {
      const recordId = await tally.like;
      // The tally may have been closed while its record was being committed.
      if (this.tallies.get(key) !== tally) return this.recordRefusal(refused, decision, taskId);
      tally.counted += 1;
      tally.countedAt = Date.now();
      return { recordId, isOwn: false };
    }

    const like = this.commit(this.entryOf(refused, decision, taskId)).then(({ id }) => id);
    const open = tally ?? {
      callee,
      caller: sender?.caller,
      connectionId,
      reason,
      since: refused.inputs.time,
      recorded: 0,
      underWay,
      counted: 0,
      countedAt: 0,
      early: 0,
      sources: new Set<string>(),
      like,
    };
    if (source && open.sources.size < MAX_SOURCES) open.sources.add(source);
    this.tallies.set(key, Object.assign(open, { like, recorded: open.recorded + 1 }));
    try {
      return { recordId: await like, isOwn: true };
    } catch (error) {
      open.recorded -= 1;
      throw error;
    }
  }

  async find(
    id: string,
  ): Promise<{ decided: DataOf<'CallDecided'>; content: DecisionContent | undefined } | undefined> {
    const [event] = await this.log.read(streamOf(id));
    if (event?.type !== 'CallDecided') return undefined;
    return { decided: event.data, content: event.content };
  }

  async onApplicationShutdown(): Promise<void> {
    // With the database away, the last minute's counts are lost, as they are in a crash.
    await this.closeTallies(Infinity).catch(() => {});
  }

  private async closeTallies(openedBefore: number): Promise<void> {
    for (const [key, tally] of this.tallies) {
      if (Date.parse(tally.since) <= openedBefore) {
        // More may be counted while a count is being committed.
        while (tally.counted > 0) await this.commitCount(tally);
        this.tallies.delete(key);
      } else if (hasPaused(tally) && tally.early++ < MAX_EARLY_COUNTS)
        await this.commitCount(tally);
    }
  }

  private async commitCount(tally: Tally): Promise<void> {
    const { callee, caller, connectionId, reason, since, underWay, counted: count } = tally;
    const like = await tally.like;
    const data = { callee, caller, connectionId, reason, since, underWay, count, like };
    await this.log.append(`refusals:${newId()}`, 0, [{ type: 'RefusalsCounted', data }]);
    tally.counted -= count;
  }
}
