import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { A2aError } from '@handfast/a2a';
import { stringifyJson } from '@handfast/json';
import type { FastifyReply } from 'fastify';
import { PATIENCE, visitOf } from '../../http/admission.ts';
import type { Visit } from '../../http/visit.ts';
import type { Binding } from '../bindings.ts';

/** One response of Server-Sent Events, in a binding's framing. */
export class EventStream {
  readonly response: ServerResponse;
  readonly visit: Visit;

  constructor(
    reply: FastifyReply,
    private readonly binding: Binding,
  ) {
    this.response = reply.hijack().raw;
    this.visit = visitOf(reply.request);
    this.visit.beginStream();
    // Keep-alives renew this, for as long as the reader takes them.
    this.response.setTimeout(PATIENCE.readerMs);
    this.response.writeHead(200, {
      ...(reply.getHeaders() as OutgoingHttpHeaders),
      'content-type': 'text/event-stream',
      'cache-control': 'no-cache',
      'x-accel-buffering': 'no',
    });
  }

  get isOpen(): boolean {
    return !this.response.writableEnded && !this.response.destroyed && !this.visit.isOver;
  }

  /** Whether the reader has yet to take what was written. */
  get isBehind(): boolean {
    return this.response.writableNeedDrain;
  }

  send(results: (object | null)[]): void {
    const events = results.map(
      (result) => `data: ${stringifyJson(this.binding.result(result))}\n\n`,
    );
    if (!this.isOpen || events.length === 0) return;
    const count = (): void => this.visit.owe(this.response.writableLength);
    this.response.write(events.join(''), count);
    count();
  }

  keepAlive(): void {
    if (this.isOpen && !this.isBehind) this.response.write(': keep-alive\n\n');
  }

  end(): void {
    if (this.isOpen) this.response.end();
  }

  /** A reader that is behind is cut off, so that it gets no more of what was written before. */
  fail(error: A2aError): void {
    if (!this.isOpen) return;
    if (this.isBehind) this.response.destroy();
    else
      this.response.end(`event: error\ndata: ${stringifyJson(this.binding.error(error).body)}\n\n`);
  }
}
