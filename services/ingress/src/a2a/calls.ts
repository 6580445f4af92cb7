import {
  type Call,
  type Dialect,
  encodeTask,
  type Task,
  withHistoryLength,
  withReplyInBoth,
} from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  CancelTask,
  CheckAccess,
  type Credentials,
  GetDocument,
  GetTask,
  SendMessage,
} from '@handfast/contracts';
import { isTokenReason } from '@handfast/decision';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Identity } from '../identities/identities.ts';
import type { Settings } from '../settings.ts';
import { refusalErrorOf, refusalTaskOf } from './refusals.ts';

export interface CallContext {
  identity: Identity;
  bearer: string | undefined;
  dialect: Dialect;
  extensions: string[];
}

export interface Answer {
  result: object;
  /** The task's state, if the result is one. */
  state?: string;
  /** The result asks for a token, although it is no error. */
  challenge?: boolean;
}

type CallOf<Method> = Extract<Call, { method: Method }>;

const credentialsOf = ({ identity, bearer }: CallContext): Credentials => ({
  callee: identity.did,
  bearer,
});

function present(task: Task, historyLength: number | undefined, dialect: Dialect): object {
  return encodeTask(withHistoryLength(withReplyInBoth(task), historyLength), dialect);
}

/** A2A's methods, each as a request to the service that owns it. */
@Injectable()
export class Calls {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  answer(call: Call, context: CallContext): Promise<Answer> {
    if (call.method === 'SendMessage') return this.send(call, context);
    return call.method === 'GetExtendedAgentCard' ? this.card(context) : this.task(call, context);
  }

  private async send(
    { method: _, historyLength, ...turn }: CallOf<'SendMessage'>,
    context: CallContext,
  ): Promise<Answer> {
    const { dialect, identity } = context;
    const answer = await this.bus.call(SendMessage, {
      ...credentialsOf(context),
      turn: { ...turn, extensions: context.extensions.filter((uri) => uri !== ARP_EXTENSION_URI) },
      dialect,
      waitMs: turn.returnImmediately ? 0 : this.settings.HANDFAST_REQUEST_WINDOW,
    });
    const task =
      'task' in answer
        ? answer.task
        : refusalTaskOf(answer.refusal, turn.message, identity.pairUrl);
    const bare = present(task, historyLength, dialect);
    return {
      result: dialect === '1.0' ? { task: bare } : bare,
      state: task.status.state,
      challenge: 'refusal' in answer && isTokenReason(answer.refusal.reason),
    };
  }

  private async task(
    { method, id, historyLength }: CallOf<'GetTask' | 'CancelTask'>,
    context: CallContext,
  ): Promise<Answer> {
    const answer = await this.bus.call(method === 'GetTask' ? GetTask : CancelTask, {
      ...credentialsOf(context),
      taskId: id,
    });
    if ('refusal' in answer) throw refusalErrorOf(answer.refusal, context.identity.pairUrl);
    // These requests look the same in 0.3 and in RFC-0005's form, so the task's own request decides.
    const dialect =
      context.dialect === '0.3' && answer.createdIn === 'rfc-0005'
        ? answer.createdIn
        : context.dialect;
    return { result: present(answer.task, historyLength, dialect) };
  }

  private async card(context: CallContext): Promise<Answer> {
    const { identity, dialect } = context;
    const checked = await this.bus.call(CheckAccess, credentialsOf(context));
    if ('refusal' in checked) throw refusalErrorOf(checked.refusal, identity.pairUrl);
    const request = {
      name: identity.name,
      document: 'agent-card.json',
      withoutLegacyFields: dialect !== '0.3',
    } as const;
    return { result: JSON.parse((await this.bus.call(GetDocument, request)).body) as object };
  }
}
