import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { Batcher } from '@handfast/batch';
import type { Contract } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { entrySpan, markFailed, type Span, spanning, SpanKind } from '@handfast/telemetry';
import type { MsgCallback, Msg, NatsConnection, Subscription } from '@nats-io/transport-node';
import { applyDecorators, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { type MessageHandler, MessagePattern, ServerNats } from '@nestjs/microservices';
import { isObservable, lastValueFrom, Observable, throwError } from 'rxjs';
import { z } from 'zod';
import { HEARTBEAT_MS } from './answers.ts';
import type { ConnectionOptions } from './connection.ts';
import { pack, Parcel, PARCEL_LIMITS, unpack } from './parcels.ts';
import { ANNOUNCE_EVERY_MS, presenceSubjectOf, serviceOf, subjectAt } from './replicas.ts';
import { JsonList, serializer } from './wire.ts';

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
  private announcing: NodeJS.Timeout | undefined;

  constructor(
    options: ConnectionOptions,
    private readonly explain: Explain,
  ) {
    super({ ...options, serializer });
    this.inboxPrefix = options.inboxPrefix;
    this.queue = options.queue;
  }

  /** Takes requests under this replica's own name too, and tells callers that it does. */
  override bindEvents(connection: NatsConnection): void {
    for (const subject of this.messageHandlers.keys()) {
      const callback = this.getMessageHandler(subject) as MsgCallback<Msg>;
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
    await super.waitForHandlersInFlight(gracePeriod);
    await nextTurn();
    await confirmed(this.ready());
  }

  /** Resolves once NATS knows of every subscription. */
  ready(): Promise<void> {
    return this.unwrap<NatsConnection>().flush();
  }

  override addHandler(
    subject: string,
    handler: MessageHandler,
    isEventHandler?: boolean,
    extras: Record<string, unknown> = {},
  ): void {
    const contract = extras['contract'] as Contract;
    const handleBatch = async (batch: unknown): Promise<Observable<JsonList>> =>
      this.answerAll(subject, Parcels.parse(batch), async (request) => {
        const parsed = contract.request.safeParse(request);
        if (!parsed.success) {
          throw new HandfastError('invalid_request', z.prettifyError(parsed.error));
        }
        const reply: unknown = await handler(parsed.data);
        return isObservable(reply) ? lastValueFrom(reply) : reply;
      });
    super.addHandler(subject, handleBatch, isEventHandler, extras);
  }

  private announce(state: 'serving' | 'leaving'): void {
    const connection = this.unwrap<NatsConnection>();
    if (connection.isClosed()) return;
    for (const service of new Set(Array.from(this.messageHandlers.keys(), serviceOf))) {
      connection.publish(presenceSubjectOf(service), `${this.id} ${state}`);
    }
  }

  private answerAll(
    subject: string,
    parcels: Parcel[],
    handle: (request: unknown) => Promise<unknown>,
  ): Observable<JsonList> {
    const connection = this.unwrap<NatsConnection>();
    const sender = { connection, inboxPrefix: this.inboxPrefix };
    const answer = async (parcel: Parcel, index: number, span?: Span): Promise<string> => {
      this.inHand += 1;
      try {
        const request = await unpack(connection, parcel).catch((cause: unknown) => {
          throw new HandfastError('unavailable', 'A request was lost on the bus.', { cause });
        });
        return `{"index":${index},"parcel":${pack(sender, await handle(request))}}`;
      } catch (error) {
        const { code, message, fields } = this.explain(error);
        if (span) markFailed(span, error);
        const value = message.slice(0, 8_000);
        return JSON.stringify({ index, error: code, fields, parcel: { value } });
      } finally {
        this.inHand -= 1;
      }
    };
    return new Observable((subscriber) => {
      let unanswered = parcels.length;
      const outbox = new Batcher<{ packed: string }>((answers) => {
        subscriber.next(new JsonList(answers.map(({ packed }) => packed)));
        unanswered -= answers.length;
        if (unanswered === 0) subscriber.complete();
      }, PARCEL_LIMITS);
      parcels.forEach((parcel, index) => {
        const span = parcel.trace ? entrySpan(subject, parcel.trace, HANDLER_SPAN) : undefined;
        void spanning(span, () => answer(parcel, index, span)).then((packed) =>
          outbox.add({ packed }),
        );
      });
      const heartbeat = setInterval(() => subscriber.next(new JsonList([])), HEARTBEAT_MS).unref();
      return () => clearInterval(heartbeat);
    });
  }
}
