import { type Call, endsStream, type SendCall, type Task } from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  CancelTask,
  CheckAccess,
  GetDocument,
  GetTask,
  ListTasks,
  type Refusal,
  type RequestOf,
  SendMessage,
  SendStreamingMessage,
  type Snapshot,
  SubscribeToTask,
} from '@handfast/contracts';
import { isTokenReason } from '@handfast/decision';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { challengeOf } from '../callers/dpop.ts';
import type { Settings } from '../settings.ts';
import {
  admitted,
  type Answer,
  type CallContext,
  pairUrlFor,
  type Position,
  present,
} from './answer.ts';
import { answerPush } from './push.ts';
import { refusalErrorOf, refusalTaskOf } from './refusals.ts';
import { RequiredExtensions } from './required-extensions.ts';

type CallOf<Method> = Extract<Call, { method: Method }>;

async function sendOf(
  { message, metadata, acceptedOutputModes, returnImmediately, push }: SendCall,
  { credentials, dialect, extensions: asked, passedHeaders, share }: CallContext,
): Promise<RequestOf<typeof SendStreamingMessage>> {
  const headers = await passedHeaders();
  const extensions = asked.filter((uri) => uri !== ARP_EXTENSION_URI);
  const turn = { message, metadata, acceptedOutputModes, returnImmediately, extensions, headers };
  return { ...credentials, turn: push ? { ...turn, streaming: true } : turn, dialect, push, share };
}

/** As a send answers, or a stream begins. */
function answerOf(task: Task, historyLength: number | undefined, { dialect }: CallContext): Answer {
  const bare = present(task, historyLength, dialect);
  return { result: dialect === '1.0' ? { task: bare } : bare, state: task.status.state };
}

function positionOf({ task, access, version }: Snapshot, context: CallContext): Position {
  return {
    access,
    version,
    taskId: task.id,
    contextId: task.contextId,
    pairUrl: pairUrlFor(context),
  };
}

/** A2A's methods, each as a request to the service that owns it. */
@Injectable()
export class Calls {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly bus: Bus,
    private readonly required: RequiredExtensions,
  ) {}

  answer(call: Call, context: CallContext): Promise<Answer> {
    switch (call.method) {
      case 'SendMessage':
        return this.send(call, context);
      case 'SendStreamingMessage':
        return this.stream(call, context);
      case 'SubscribeToTask':
        return this.subscribe(call, context);
      case 'GetTask':
      case 'CancelTask':
        return this.task(call, context);
      case 'ListTasks':
        return this.list(call, context);
      case 'GetExtendedAgentCard':
        return this.card(context);
      default:
        return answerPush(this.bus, call, context);
    }
  }

  private async send(call: SendCall, context: CallContext): Promise<Answer> {
    await this.required.check(context);
    const waitMs = call.returnImmediately ? 0 : this.settings.HANDFAST_REQUEST_WINDOW;
    const answer = await this.bus.call(SendMessage, { ...(await sendOf(call, context)), waitMs });
    if ('refusal' in answer) return this.refuse(answer.refusal, call, context);
    return answerOf(answer.task, call.historyLength, context);
  }

  private async stream(call: SendCall, context: CallContext): Promise<Answer> {
    await this.required.check(context);
    const send = await sendOf(call, context);
    const turn = { ...send.turn, returnImmediately: true, streaming: true };
    const answer = await this.bus.call(SendStreamingMessage, { ...send, turn });
    if ('refusal' in answer) return this.refuse(answer.refusal, call, context);
    const follow = endsStream(answer.task.status.state) ? undefined : positionOf(answer, context);
    return { ...answerOf(answer.task, call.historyLength, context), follow };
  }

  private refuse(refusal: Refusal, call: SendCall, context: CallContext): Answer {
    const pairUrl = pairUrlFor(context);
    const challenge = isTokenReason(refusal.reason) ? challengeOf(refusal.reason) : undefined;
    if (challenge && this.settings.HANDFAST_UNAUTHENTICATED_SEND === '401')
      throw refusalErrorOf(refusal, pairUrl);
    const task = refusalTaskOf(refusal, call.message, pairUrl);
    return { ...answerOf(task, call.historyLength, context), challenge };
  }

  private async subscribe(call: CallOf<'SubscribeToTask'>, context: CallContext): Promise<Answer> {
    const request = { ...context.credentials, taskId: call.id };
    const snapshot = admitted<Snapshot>(await this.bus.call(SubscribeToTask, request), context);
    const follow = positionOf(snapshot, context);
    return { ...answerOf(snapshot.task, call.historyLength, context), follow };
  }

  private async task(
    { method, id, historyLength }: CallOf<'GetTask' | 'CancelTask'>,
    context: CallContext,
  ): Promise<Answer> {
    const request = { ...context.credentials, taskId: id };
    const answer = await (method === 'GetTask'
      ? this.bus.call(GetTask, { ...request, historyLength })
      : this.bus.call(CancelTask, request));
    const { task, createdIn } = admitted(answer, context);
    // These requests look the same in 0.3 and in RFC-0005's form, so the task's own request decides.
    const isRfc = context.dialect === '0.3' && createdIn === 'rfc-0005' && context.isJsonRpc;
    const dialect = isRfc ? createdIn : context.dialect;
    return { result: present(task, historyLength, dialect) };
  }

  private async list({ query }: CallOf<'ListTasks'>, context: CallContext): Promise<Answer> {
    const answer = await this.bus.call(ListTasks, { ...context.credentials, query });
    return { result: admitted(answer, context) };
  }

  private async card(context: CallContext): Promise<Answer> {
    const { identity, dialect, credentials } = context;
    admitted(await this.bus.call(CheckAccess, credentials), context);
    if (context.peerCard) return { result: await context.peerCard(dialect === '0.3') };
    const request = {
      name: identity.name,
      document: 'agent-card.json',
      withoutLegacyFields: dialect !== '0.3',
      host: context.host,
    } as const;
    return { result: JSON.parse((await this.bus.call(GetDocument, request)).body) as object };
  }
}
