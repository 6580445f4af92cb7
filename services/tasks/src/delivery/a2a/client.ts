import { buffer } from 'node:stream/consumers';
import {
  decodeReply,
  type EncodedCall,
  encodeCall,
  type Endpoint,
  type OutboundCall,
  parseJson,
  type Reply,
  type Update,
} from '@handfast/a2a';
import { HandfastError } from '@handfast/errors';
import type { GuardedClient, OutboundRequest } from '@handfast/outbound';
import { createParser } from 'eventsource-parser';
import { CREDENTIAL_REFUSED, Ended } from '../endings.ts';
import type { Report } from '../reports.ts';

export type Limits = Pick<OutboundRequest, 'timeoutMs' | 'signal'>;

/** Runs of updates are joined, so that each is stored in one commit. */
function reportsOf(events: (Reply | Update)[]): Report[] {
  const reports: Report[] = [];
  for (const event of events) {
    const last = reports.at(-1);
    if (!('statusUpdate' in event || 'artifactUpdate' in event)) reports.push(event);
    else if (last && 'updates' in last) last.updates.push(event);
    else reports.push({ updates: [event] });
  }
  return reports;
}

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

  /** An agent may answer with plain JSON instead, as it does with an error. */
  async *stream(request: EncodedCall, limits: Limits): AsyncGenerator<Report> {
    const { maxBytes } = this;
    const { status, headers, body } = await this.client.stream({ ...request, ...limits, maxBytes });
    if (status !== 200 || !/^text\/event-stream/i.test(headers['content-type'] ?? '')) {
      yield this.replyOf(status, await buffer(body));
      return;
    }
    const events: (Reply | Update)[] = [];
    const parser = createParser({
      onEvent: ({ data }) => data && events.push(this.decode(status, Buffer.from(data))),
    });
    const utf8 = new TextDecoder();
    for await (const chunk of body) {
      parser.feed(utf8.decode(chunk, { stream: true }));
      yield* reportsOf(events.splice(0));
    }
  }

  private replyOf(status: number, body: Buffer): Reply {
    if (status === 401 || status === 403) throw new Ended(CREDENTIAL_REFUSED);
    const reply = this.decode(status, body);
    const isEvent = 'statusUpdate' in reply || 'artifactUpdate' in reply;
    return isEvent ? { invalid: 'It answered with an event, outside a stream.' } : reply;
  }

  private decode(status: number, body: Buffer): Reply | Update {
    try {
      return decodeReply(parseJson(body), this.endpoint);
    } catch (cause) {
      const isExplained = status < 300 && cause instanceof HandfastError;
      return { invalid: isExplained ? cause.message : `It answered HTTP ${status}.` };
    }
  }
}
