import { randomUUID } from 'node:crypto';
import type { Msg, NatsConnection } from '@nats-io/transport-node';
import { ClientNats, type ReadPacket, type WritePacket } from '@nestjs/microservices';
import type { ConnectionOptions } from './connection.ts';
import { serializer } from './wire.ts';

type Callback = (packet: WritePacket) => void;

/**
 * Nest's client, with one subscription for all replies. Nest makes one for each request, which
 * costs a write to end it, and which a cluster has to announce to every node.
 */
export class SharedInboxClient extends ClientNats {
  private constructor(
    options: ConnectionOptions,
    private readonly inbox: string,
  ) {
    super(options);
  }

  static async open(options: ConnectionOptions): Promise<SharedInboxClient> {
    const client = new SharedInboxClient(options, `${options.inboxPrefix}.${randomUUID()}`);
    const connection = (await client.connect()) as NatsConnection;
    connection.subscribe(`${client.inbox}.*`, {
      callback: (error, reply) => {
        if (!error) client.hear(reply);
      },
    });
    return client;
  }

  /** A packet's id is random, so only whoever got the request can name the subject of its reply. */
  protected override publish(request: ReadPacket, callback: Callback): () => void {
    const packet = this.assignPacketId(request);
    const { data } = serializer.serialize(packet);
    const reply = `${this.inbox}.${packet.id}`;
    this.unwrap<NatsConnection>().publish(request.pattern as string, data, { reply });
    this.routingMap.set(packet.id, callback);
    return () => this.routingMap.delete(packet.id);
  }

  private hear(reply: Msg): void {
    const id = reply.subject.slice(this.inbox.length + 1);
    const callback = this.routingMap.get(id) as Callback | undefined;
    if (!callback) return;
    const packet = { id, pattern: reply.subject, data: null };
    void this.createSubscriptionHandler(packet, callback)(null, reply);
  }
}
