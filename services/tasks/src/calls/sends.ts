import type { Message, PushConfig } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import {
  type Access,
  type Credentials,
  DecideCall,
  type Refusal,
  type ReplyOf,
  type RequestOf,
  type SendMessage,
  type Turn,
} from '@handfast/contracts';
import { describeReason } from '@handfast/decision';
import { invalidRequest } from '@handfast/errors';
import { newId } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { Allows } from '../access/allows.ts';
import { newContextId, withOwnContext } from '../contexts/ids.ts';
import { Deliveries } from '../delivery/deliveries.ts';
import { HeldTurns } from '../approvals/held-turns.ts';
import { PushSecrets } from '../push/push-secrets.ts';
import { Callers, type Found, type Refused } from '../access/callers.ts';
import { RepeatedTurn } from '../tasks/decide.ts';
import { STRANGERS } from '../tasks/lanes.ts';
import { assertWaiting, type Opening, sizeOf, type Task, taskNotFound } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { contentOf } from '../tasks/trail.ts';

export type Send = Omit<RequestOf<typeof SendMessage>, 'waitMs'>;
type Decided = ReplyOf<typeof DecideCall> & { taskId: string };
type Allowed = Extract<Decided, { decision: 'allow' }>;

export type Sent =
  | Refused
  | (Found & {
      /** The task is rejected, and is shown although no allow is live. */
      denied?: true;
      /** Another request committed the turn, so the task may have moved on since it was read. */
      repeat?: true;
    });

function assertTakes(task: Task, message: Message): void {
  const { contextId = task.contextId, messageId } = withOwnContext(message, task.access);
  if (contextId !== task.contextId) throw invalidRequest('The contextId is not that of the task.');
  // A task has moved on by the time its last message is repeated. Policy says whether this is one.
  if (!contentOf(task).history.some((said) => said.messageId === messageId)) assertWaiting(task);
}

function credentialsOf({ callee, bearer, proof, userToken, client }: Send): Credentials {
  return { callee, bearer, proof, userToken, client };
}

function laneOf({ proof, share }: Send): string {
  if (!proof || !('caller' in proof)) return share ?? STRANGERS;
  return proof.connectionId ?? share ?? proof.caller;
}

function besideOf({ metadata, acceptedOutputModes }: Turn): Record<string, unknown> | undefined {
  return metadata || acceptedOutputModes?.length ? { metadata, acceptedOutputModes } : undefined;
}

function openingOf(send: Send, id: string, access: Access, decisionId: string): Opening {
  const contextId = withOwnContext(send.turn.message, access).contextId ?? newContextId(access);
  return { id, access, dialect: send.dialect, decisionId, contextId };
}

/** The way of a message into a task: have it decided, commit the turn, and start its delivery. */
@Injectable()
export class Sends {
  constructor(
    private readonly store: TaskStore,
    private readonly callers: Callers,
    private readonly deliveries: Deliveries,
    private readonly heldTurns: HeldTurns,
    private readonly allows: Allows,
    private readonly pushSecrets: PushSecrets,
    private readonly bus: Bus,
  ) {}

  /** Answers as soon as the turn is committed. Load is shed first, before anything is spent. */
  async submit(send: Send): Promise<Sent> {
    const lane = laneOf(send);
    const bytes = sizeOf(send.turn);
    const room = this.deliveries.capacity.reserve(lane, bytes);
    try {
      const waiting = await this.vet(send);
      if (waiting && 'refusal' in waiting) return waiting;
      const sent = await this.store.lanes.run(lane, bytes, async () => {
        const decided = await this.decide(send, waiting);
        const isRepeat = decided.decision === 'allow' && decided.repeat;
        return isRepeat ? decided : this.conclude(send, waiting, decided);
      });
      if (!('decision' in sent)) return sent;

      const first = await this.store.loadInTurn(lane, sent.taskId);
      if (first?.erased) throw taskNotFound();
      if (first?.decisionIds.includes(sent.recordId))
        return { task: first, access: sent.access, repeat: true };
      // The first request died between the decision and the task, and its allow has lapsed.
      return await this.store.lanes.run(lane, bytes, async () =>
        this.conclude(send, first, await this.decide(send, first, { undelivered: true })),
      );
    } finally {
      room.free();
    }
  }

  /** Gives the task that the message continues, if it names one. */
  private async vet(send: Send): Promise<Task | Refused | null> {
    const [{ message }, credentials] = [send.turn, credentialsOf(send)];
    const found =
      message.taskId === undefined ? null : await this.callers.find(credentials, message.taskId);
    if (found && 'refusal' in found) return found;
    if (found) assertTakes(found.task, message);
    if (send.push) await this.vetPush(send.push, credentials);
    return found && found.task;
  }

  private async decide(
    send: Send,
    waiting: Task | null,
    asked: { undelivered?: true } = {},
  ): Promise<Decided> {
    const taskId = waiting?.id ?? newId();
    const askedAt = performance.now();
    const decided = await this.bus.call(DecideCall, {
      ...credentialsOf(send),
      ...asked,
      taskId,
      message: send.turn.message,
      beside: besideOf(send.turn),
    });
    if (decided.decision === 'deny') return { ...decided, taskId };
    this.allows.note(decided.access, askedAt);
    return decided;
  }

  private async conclude(send: Send, waiting: Task | null, decided: Decided): Promise<Sent> {
    if (decided.decision === 'allow') return this.accept(waiting, send, decided);
    const { access, refusal, taskId } = decided;
    if (!access) return { refusal };
    return this.reject(waiting, openingOf(send, taskId, access, refusal.recordId), refusal);
  }

  /** Strangers get no answer about an address, from which they could map the network. */
  private async vetPush(push: PushConfig, credentials: Credentials): Promise<void> {
    const access = await this.callers.admit(credentials);
    if (access && !('refusal' in access)) await this.pushSecrets.check(push);
  }

  /** A decision gives one turn. Whichever request commits it first delivers it. */
  private async accept(known: Task | null, send: Send, allowed: Allowed): Promise<Sent> {
    const { taskId, access, recordId, action, obligations, asserted, user } = allowed;
    const message = withOwnContext(send.turn.message, access);
    const permit = { action, obligations, asserted, workload: access.workload, user };
    const turn = { ...send.turn, message, permit };
    const opening = openingOf(send, taskId, access, recordId);
    // With no id of its own, the config of a later turn replaces that of an earlier one.
    if (send.push)
      opening.push = await this.pushSecrets.seal(
        access,
        { id: taskId, ...send.push },
        send.dialect,
      );
    try {
      if (allowed.held) return { task: await this.heldTurns.hold(known, opening, turn), access };
      return { task: await this.deliveries.start(known, opening, turn), access };
    } catch (error) {
      if (error instanceof RepeatedTurn) return { task: error.task, access, repeat: true };
      throw error;
    }
  }

  private async reject(waiting: Task | null, opening: Opening, refusal: Refusal): Promise<Sent> {
    const ending = {
      state: 'TASK_STATE_REJECTED',
      reason: refusal.reason,
      text: describeReason(refusal),
    } as const;
    const command = { type: 'Reject', opening, ending } as const;
    const task = await this.deliveries.end(opening.id, waiting, command);
    return { task, access: opening.access, denied: true };
  }
}
