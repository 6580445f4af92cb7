import {
  type EncodedCall,
  type OutboundCall,
  type Reply,
  replyTextOf,
  type StreamEvent,
} from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '@handfast/arp';
import { A2aClient, type Limits } from '../drivers/a2a/client.ts';
import { answeredWithError, Ended } from '../drivers/endings.ts';
import { UnknownMethod } from '../drivers/fallback-driver.ts';
import { refusedByPeer } from '../drivers/peer-endings.ts';

const METHOD_NOT_FOUND = -32601;

/** Calls a peer that has the ARP extension, and reads the two answers that mean more there. */
export class ArpClient extends A2aClient {
  private readonly subscriptions = new WeakSet<EncodedCall>();

  override encode(call: OutboundCall, extensions?: string[]): EncodedCall {
    const request = super.encode(call, [ARP_EXTENSION_URI, ...(extensions ?? [])]);
    if (call.method === 'SubscribeToTask') this.subscriptions.add(request);
    return request;
  }

  override async call(request: EncodedCall, limits: Limits): Promise<Reply> {
    return screened(await super.call(request, limits));
  }

  override async *stream(request: EncodedCall, limits: Limits): AsyncGenerator<StreamEvent[]> {
    // A refused subscription only means polling.
    for await (const events of super.stream(request, limits))
      yield this.subscriptions.has(request) ? events : events.map(screened);
  }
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
