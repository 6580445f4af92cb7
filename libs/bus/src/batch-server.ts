import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Batcher } from '@handfast/batch';
import type { Contract } from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { entrySpan, markFailed, type Span, spanning, SpanKind } from '@handfast/telemetry';
import type { MsgCallback, Msg, NatsConnection, Subscription } from '@nats-io/transport-node';
import { applyDecorators, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { type MessageHandler, MessagePattern, ServerNats } from '@nestjs/microservices';
import { isObservable, lastValueFrom, throwError } from 'rxjs';
import { z } from 'zod';
import { answersOf, HEARTBEAT_MS } from './answers.ts';
import type { ConnectionOptions } from './connection.ts';
import { collect, pack, Parcel, PARCEL_LIMITS } from './parcels.ts';
import { ANNOUNCE_EVERY_MS, presenceSubjectOf, serviceOf, subjectAt } from './replicas.ts';

const Parcels = z.array(Parcel).min(1);
const HANDLER_SPAN = { kind: SpanKind.SERVER, attributes: { 'messaging.system': 'nats' } };
/** For callers to hear that a replica leaves. A cluster drops what is on its way between nodes. */
const LEAVING_MS = 50;

/** With NATS away, nothing is ever confirmed. */
function confirmed(...requests: Promise<void>[]): Promise<unknown> {
  return Promise.race([Promise.allSettled(requests), delay(1_000, undefined, { ref: false })]);
}

// Nest would otherwise turn every error into "Internal server error".
const keepError: RpcExceptionFilter = { catch: (error) => throwError(() => error) };

/** Marks a controller's method as the handler of one parsed request of `contract`. */
export function Handles(contract: Contract): MethodDecorator {
  return applyDecorators(MessagePattern(contract.subject, { contract }), UseFilters(keepError));
}

const contractOf = ({ extras }: MessageHandler): Contract => extras?.['contract'] as Contract;

function lost(cause: unknown): never {
  throw new HandfastError('unavailable', 'A request was lost on the bus.', { cause });
}

/** Gives the error to send for whatever a handler threw, and logs what is worth logging. */
type Explain = (error: unknown) => HandfastError;

/** Nest's NATS transport, opening the batches that `Bus` sends so that handlers see one request. */
export class BatchServer extends ServerNats {
  /** Requests that have been taken and not yet answered. */
  inHand = 0;
  private readonly inboxPrefix: string;
  private readonly id = randomUUID();
  private readonly queue: string | undefined;
  private readonly listening: Subscription[] = [];
  private batches = 0;
  private onLull = (): void => {};
  private announcing: NodeJS.Timeout | undefined;

  constructor(
    options: ConnectionOptions,
    private readonly explain: Explain,
  ) {
    super(options);
    this.inboxPrefix = options.inboxPrefix;
    this.queue = options.queue;
  }

  /** Takes requests under this replica's own name too, and tells callers that it does. */
  override bindEvents(connection: NatsConnection): void {
    for (const [subject, handler] of this.messageHandlers) {
      const callback: MsgCallback<Msg> = (error, message) => {
        try {
          if (error) throw error;
          this.answerAll(connection, message, handler);
        } catch (cause) {
          this.logger.error(cause instanceof SyntaxError ? 'A request is not JSON.' : cause);
        }
      };
      this.listening.push(
        connection.subscribe(subject, { queue: this.queue, callback }),
        connection.subscribe(subjectAt(subject, this.id), { callback }),
      );
    }
    this.announce('serving');
    this.announcing = setInterval(() => this.announce('serving'), ANNOUNCE_EVERY_MS).unref();
  }

  /** Drains, since merely unsubscribing drops the requests that NATS has already sent this way. */
  override async close(): Promise<void> {
    if (this.announcing) {
      clearInterval(this.announcing);
      this.announcing = undefined;
      this.announce('leaving');
      await delay(LEAVING_MS);
    }
    await confirmed(...this.listening.splice(0).map((subscription) => subscription.drain()));
    await super.close();
  }

  /** Nest closes the connection next, which drops the last answers if they are still unsent. */
  protected override async waitForHandlersInFlight(gracePeriod?: number): Promise<void> {
    const lull = new Promise<void>((resolve) => (this.onLull = resolve));
    if (this.batches > 0) await Promise.race([lull, delay(gracePeriod, undefined, { ref: false })]);
    await confirmed(this.ready());
  }

  /** Resolves once NATS knows of every subscription. */
  ready(): Promise<void> {
    return this.unwrap<NatsConnection>().flush();
  }

  private announce(state: 'serving' | 'leaving'): void {
    const connection = this.unwrap<NatsConnection>();
    if (connection.isClosed()) return;
    for (const service of new Set(Array.from(this.messageHandlers.keys(), serviceOf))) {
      connection.publish(presenceSubjectOf(service), `${this.id} ${state}`);
    }
  }

  private answerAll(connection: NatsConnection, message: Msg, handler: MessageHandler): void {
    // The subject alone is kept, since a request may be large and its answer far off.
    const { reply } = message;
    // `doctor` tries a subject with a message that asks for no reply.
    if (!reply) return;
    const parcels = Parcels.parse(message.json());
    const { subject } = contractOf(handler);
    this.batches += 1;
    const send = (packed: string[], isLast: boolean): void => {
      if (!connection.isClosed() && !connection.isDraining())
        connection.publish(reply, answersOf(packed, isLast));
    };
    const heartbeat = setInterval(send, HEARTBEAT_MS, [], false).unref();
    let unanswered = parcels.length;
    const outbox = new Batcher<{ packed: string }>((answers) => {
      unanswered -= answers.length;
      send(
        answers.map(({ packed }) => packed),
        unanswered === 0,
      );
      if (unanswered > 0) return;
      clearInterval(heartbeat);
      this.batches -= 1;
      if (this.batches === 0) this.onLull();
    }, PARCEL_LIMITS);
    parcels.splice(0).forEach((parcel, index) => {
      const span = parcel.trace ? entrySpan(subject, parcel.trace, HANDLER_SPAN) : undefined;
      void spanning(span, () => this.answer(connection, handler, parcel, index, span)).then(
        (packed) => outbox.add({ packed }),
      );
    });
  }

  private async answer(
    connection: NatsConnection,
    handler: MessageHandler,
    parcel: Parcel,
    index: number,
    span?: Span,
  ): Promise<string> {
    this.inHand += 1;
    try {
      const request = parcel.at ? await collect(connection, parcel.at).catch(lost) : parcel.value;
      const parsed = contractOf(handler).request.safeParse(request);
      if (!parsed.success) throw invalidRequest(z.prettifyError(parsed.error));
      const given: unknown = await handler(parsed.data);
      const reply: unknown = isObservable(given) ? await lastValueFrom(given) : given;
      const sender = { connection, inboxPrefix: this.inboxPrefix };
      return `{"index":${index},"parcel":${pack(sender, reply)}}`;
    } catch (error) {
      const { code, message, fields } = this.explain(error);
      if (span) markFailed(span, error);
      const value = message.slice(0, 8_000);
      return JSON.stringify({ index, error: code, fields, parcel: { value } });
    } finally {
      this.inHand -= 1;
    }
  }
}
