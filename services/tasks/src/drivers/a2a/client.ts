import { buffer } from 'node:stream/consumers';
import {
  decodeReply,
  type EncodedCall,
  encodeCall,
  type Endpoint,
  isEmptyEvent,
  type OutboundCall,
  parseExactJson,
  type Reply,
  type StreamEvent,
} from '@handfast/a2a';
import { HandfastError } from '@handfast/errors';
import type { GuardedClient, OutboundRequest } from '@handfast/outbound';
import { CREDENTIAL_REFUSED, Ended } from '../endings.ts';
import { framesOf } from './frames.ts';

export type Limits = Pick<OutboundRequest, 'timeoutMs' | 'signal' | 'permit' | 'weigh'>;

/** Calls one A2A agent, in its dialect and over its binding. */
export class A2aClient {
  constructor(
    private readonly client: Pick<GuardedClient, 'request' | 'stream'>,
    readonly endpoint: Endpoint & { streaming: boolean },
    private readonly maxBytes: number,
  ) {}

  encode(call: OutboundCall, extensions?: string[]): EncodedCall {
    return encodeCall(call, this.endpoint, extensions);
  }

  async call(request: EncodedCall, limits: Limits): Promise<Reply> {
    const { maxBytes } = this;
    const { status, body } = await this.client.request({ ...request, ...limits, maxBytes });
    return this.replyOf(status, body);
  }

  /** Each step gives the events that have arrived since the last. */
  async *stream(request: EncodedCall, limits: Limits): AsyncGenerator<StreamEvent[]> {
    const { maxBytes } = this;
    const { status, headers, body } = await this.client.stream({ ...request, ...limits, maxBytes });
    if (status !== 200) {
      yield [this.replyOf(status, await buffer(body))];
      return;
    }
    const isEventStream = /^text\/event-stream/i.test(headers['content-type'] ?? '');
    for await (const frames of framesOf(body, { isEventStream })) {
      const events = frames.flatMap((frame) => this.decode(status, Buffer.from(frame)) ?? []);
      if (events.length > 0) yield events;
    }
  }

  private replyOf(status: number, body: Buffer): Reply {
    if (status === 401 || status === 403) throw new Ended(CREDENTIAL_REFUSED);
    const reply = this.decode(status, body) ?? {
      invalid: `It answered HTTP ${status}, and no more.`,
    };
    const isEvent = 'statusUpdate' in reply || 'artifactUpdate' in reply;
    return isEvent ? { invalid: 'It answered with an event, outside a stream.' } : reply;
  }

  private decode(status: number, body: Buffer): StreamEvent | undefined {
    try {
      const json = parseExactJson(body);
      return isEmptyEvent(json) ? undefined : decodeReply(json, this.endpoint);
    } catch (cause) {
      const isExplained = status < 300 && cause instanceof HandfastError;
      return { invalid: isExplained ? cause.message : `It answered HTTP ${status}.` };
    }
  }
}
