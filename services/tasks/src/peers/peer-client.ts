import {
  type EncodedCall,
  type OutboundCall,
  type Reply,
  replyTextOf,
  type StreamEvent,
} from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '@handfast/arp';
import { ALLOW_LIFETIME_MS } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { A2aClient, type Limits } from '../drivers/a2a/client.ts';
import { answeredWithError, CREDENTIAL_REFUSED, Ended } from '../drivers/endings.ts';
import { UnknownMethod } from '../drivers/fallback-driver.ts';
import { refusedByPeer } from '../drivers/peer-endings.ts';
import type { PeerToken } from './peer-token.ts';

const METHOD_NOT_FOUND = -32601;

type Made = ConstructorParameters<typeof A2aClient>;

const isRefusal = (error: unknown): boolean =>
  error instanceof Ended &&
  (error.ending === CREDENTIAL_REFUSED || error.ending.reason === 'peer_refused');

/** Calls a peer that has the ARP extension, and reads the two answers that mean more there. */
export class ArpClient extends A2aClient {
  private readonly methods = new WeakMap<EncodedCall, OutboundCall['method']>();

  constructor(
    client: Made[0],
    endpoint: Made[1],
    maxBytes: number,
    private readonly token?: PeerToken,
  ) {
    super(client, endpoint, maxBytes);
  }

  override encode(call: OutboundCall, extensions?: string[]): EncodedCall {
    const request = super.encode(call, [ARP_EXTENSION_URI, ...(extensions ?? [])]);
    this.methods.set(request, call.method);
    return request;
  }

  override async call(request: EncodedCall, limits: Limits): Promise<Reply> {
    const sentAt = performance.now();
    try {
      return screened(ongoingIn(await super.call(request, limits)));
    } catch (error) {
      return this.call(await this.afterRefusal(error, request, sentAt), limits);
    }
  }

  override async *stream(request: EncodedCall, limits: Limits): AsyncGenerator<StreamEvent[]> {
    const sentAt = performance.now();
    // A refused subscription only means polling.
    const isSubscription = this.methods.get(request) === 'SubscribeToTask';
    let hasTask = false;
    try {
      for await (const events of super.stream(request, limits)) {
        hasTask ||= events.some((event) => 'task' in event);
        // A rotation ends the stream and not the task, which is then followed with the new bearer.
        const heard = hasTask ? events.filter((event) => !endsBearer(event)) : events;
        if (heard.length > 0) yield isSubscription ? heard : heard.map(screened);
      }
    } catch (error) {
      yield* this.stream(await this.afterRefusal(error, request, sentAt), limits);
    }
  }

  /** Gives the request to make again under a renewal, or else throws. */
  private async afterRefusal(
    error: unknown,
    request: EncodedCall,
    sentAt: number,
  ): Promise<EncodedCall> {
    const method = this.methods.get(request);
    if (!this.token || !method || !isRefusal(error)) throw error;
    const isSend = method.startsWith('Send');
    // A gateway that has allowed a message refuses its sender only once that allow has lapsed. So
    // a later refusal may be of a message that the agent has.
    if (isSend && performance.now() - sentAt >= ALLOW_LIFETIME_MS) throw error;
    const again = await this.token.renew(request);
    if (again) this.methods.set(again, method);
    if (again) return again;
    if (isSend) throw error;
    // After a rotation the partner goes on with the task, and its new bearer is on the way.
    throw new HandfastError('upstream_unreachable', 'The peer refuses the bearer.', {
      cause: error,
    });
  }
}

const endsBearer = (event: StreamEvent): boolean =>
  'error' in event && event.error.message.includes('(connection_revoked)');

/** A Handfast that ends a wait for a rotation names the task, which is then followed. */
function ongoingIn(reply: Reply): Reply {
  if (!('task' in reply) || reply.task.status.state !== 'TASK_STATE_AUTH_REQUIRED') return reply;
  const { pair, task_id: id, context_id: contextId } = reply.task.metadata ?? {};
  if (!pair || typeof id !== 'string' || typeof contextId !== 'string') return reply;
  return { task: { id, contextId, status: { state: 'TASK_STATE_WORKING' } } };
}

function screened<Said extends StreamEvent>(said: Said): Said {
  const report: StreamEvent = said;
  if ('error' in report && report.error.code === METHOD_NOT_FOUND)
    throw new UnknownMethod(answeredWithError(report.error));
  // RFC-0005 refuses a token with a task that the peer does not keep, so there is none to follow.
  const task = 'task' in report ? report.task : undefined;
  if (task?.status.state === 'TASK_STATE_AUTH_REQUIRED' && task.metadata?.['pair'])
    throw new Ended(refusedByPeer(replyTextOf(task)));
  return said;
}
