import { Batcher } from '@handfast/batch';
import type { Contract, ReplyOf, RequestOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { childSpan, spanning, SpanKind, traceparentOf } from '@handfast/telemetry';
import type { NatsConnection } from '@nats-io/transport-node';
import { type Answer, Answers, SILENCE_MS } from './answers.ts';
import { NoResponders, SharedInboxClient } from './client.ts';
import type { ConnectionOptions } from './connection.ts';
import { collect, pack, PARCEL_LIMITS } from './parcels.ts';
import { presenceSubjectOf, Replicas, serviceOf, subjectAt } from './replicas.ts';
import { leaveWhenStale } from './stale.ts';

const DEFAULT_TIMEOUT_MS = 10_000;
const CALL_SPAN = { kind: SpanKind.CLIENT, attributes: { 'messaging.system': 'nats' } };

interface Call {
  packed: string;
  resolve: (answer: Answer) => void;
  reject: (error: unknown) => void;
}

function assertMayAsk(service: string, { subject, askedBy }: Contract): void {
  if ([serviceOf(subject), ...askedBy].includes(service)) return;
  throw new Error(`${subject} does not name ${service} in its askedBy.`);
}

/** How a service calls the others. Calls made in one turn of the event loop share a message. */
export class Bus {
  private readonly batchers = new Map<string, Batcher<Call>>();
  private readonly replicas = new Map<string, Replicas>();

  private constructor(
    private readonly client: SharedInboxClient,
    readonly connection: NatsConnection,
    readonly inboxPrefix: string,
    private readonly service: string | undefined,
  ) {}

  /** A `service` is held to the contracts' `askedBy`, even where NATS has no permissions. */
  static async connect(options: ConnectionOptions, service?: string): Promise<Bus> {
    const client = new SharedInboxClient(options);
    const connection = (await client.connect()) as NatsConnection;
    leaveWhenStale(connection);
    return new Bus(client, connection, options.inboxPrefix, service);
  }

  /** Throws the handler's own error, or `unavailable` when it is unknown whether the handler ran. */
  call<C extends Contract>(contract: C, request: RequestOf<C>): Promise<ReplyOf<C>> {
    const span = childSpan(contract.subject, CALL_SPAN);
    if (!span) return this.exchange(contract, request);
    return spanning(span, () => this.exchange(contract, request, traceparentOf(span)));
  }

  /** Asks every replica of the service, and fails unless all answer. */
  async callEach<C extends Contract>(contract: C, request: RequestOf<C>): Promise<ReplyOf<C>[]> {
    if (this.service) assertMayAsk(this.service, contract);
    const replicas = await this.replicasOf(serviceOf(contract.subject)).all();
    if (replicas.length === 0) return [await this.call(contract, request)];
    return Promise.all(
      replicas.map((replica) =>
        this.exchange(contract, request, undefined, {
          add: (call) => this.send(contract, [call], replica),
        }),
      ),
    );
  }

  private async exchange<C extends Contract>(
    contract: C,
    request: RequestOf<C>,
    trace?: string,
    batcher: Pick<Batcher<Call>, 'add'> = this.batcherFor(contract),
  ): Promise<ReplyOf<C>> {
    let answer: Answer;
    let value: unknown;
    try {
      answer = await new Promise<Answer>((resolve, reject) => {
        batcher.add({ packed: pack(this, request, trace), resolve, reject });
      });
      const { at } = answer.parcel;
      value = at ? await collect(this.connection, at) : answer.parcel.value;
    } catch (cause) {
      const message = this.client.isConnected
        ? `The ${serviceOf(contract.subject)} service is not answering.`
        : 'The gateway has lost its connection to NATS.';
      throw new HandfastError('unavailable', message, { cause });
    }
    if (answer.error)
      throw new HandfastError(answer.error, String(value), { fields: answer.fields });
    return contract.reply.parse(value) as ReplyOf<C>;
  }

  /** Tells every listener, at most once. Nothing may depend on a notice arriving. */
  notify(subject: string, text = ''): void {
    if (this.connection.isClosed() || this.connection.isDraining()) return;
    this.connection.publish(subject, text);
  }

  onNotice(subject: string, listener: (text: string) => void): void {
    if (this.connection.isClosed()) return;
    this.connection.subscribe(subject, {
      callback: (error, notice) => {
        if (!error) listener(notice.string());
      },
    });
  }

  /** Notices may have been lost meanwhile. */
  onReconnect(listener: () => void): void {
    this.client.on('reconnect', listener);
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private batcherFor(contract: Contract): Batcher<Call> {
    // The calls of a batch share one deadline.
    const key = `${contract.subject} ${contract.timeoutMs}`;
    let batcher = this.batchers.get(key);
    if (!batcher) {
      if (this.service) assertMayAsk(this.service, contract);
      batcher = new Batcher<Call>((calls) => this.send(contract, calls), PARCEL_LIMITS);
      this.batchers.set(key, batcher);
    }
    return batcher;
  }

  private replicasOf(service: string): Replicas {
    const known = this.replicas.get(service);
    if (known) return known;
    const replicas = new Replicas();
    this.replicas.set(service, replicas);
    this.onNotice(presenceSubjectOf(service), (announcement) => replicas.hear(announcement));
    return replicas;
  }

  private send(contract: Contract, calls: Call[], named?: string): void {
    const { subject, timeoutMs = DEFAULT_TIMEOUT_MS } = contract;
    const deadline = performance.now() + timeoutMs;
    const replicas = this.replicasOf(serviceOf(subject));
    const replica = named ?? replicas.next();
    let unanswered = calls.length;
    let stopHearing: (() => void) | undefined;

    const end = (error?: unknown): void => {
      clearTimeout(silence);
      stopHearing?.();
      // NATS says that nobody got the request, so it is safe to send it again.
      if (error instanceof NoResponders && replica && !named) {
        replicas.forget(replica);
        this.send(contract, [...calls]);
      } else if (error) {
        // Rejecting a call that has its answer changes nothing.
        for (const { reject } of calls) reject(error);
      }
      // The client's maps keep a finished request reachable until the next full collection.
      calls.length = 0;
    };
    const late = (ms: number): void => end(new Error(`No answer on ${subject} within ${ms} ms.`));
    const silenceMs = Math.min(SILENCE_MS, timeoutMs);
    const silence = setTimeout(late, silenceMs, silenceMs);
    const take = (text: string): void => {
      const { answers, isLast } = Answers.parse(JSON.parse(text));
      unanswered -= answers.length;
      for (const answer of answers) calls[answer.index]?.resolve(answer);
      // NATS drops what is sent while either side changes servers, and delivers what follows.
      if (isLast) end(unanswered > 0 && new Error(`An answer on ${subject} was lost.`));
      else if (answers.length === 0 && performance.now() > deadline) late(timeoutMs);
      else silence.refresh();
    };
    const orEnd = (step: () => void): void => {
      try {
        step();
      } catch (error) {
        end(error);
      }
    };
    orEnd(() => {
      stopHearing = this.client.request(
        replica ? subjectAt(subject, replica) : subject,
        `[${calls.map(({ packed }) => packed).join()}]`,
        ({ err, response = '' }) => (err ? end(err) : orEnd(() => take(response))),
      );
    });
  }
}
