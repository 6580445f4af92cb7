import { randomUUID } from 'node:crypto';
import type { Msg, NatsConnection, Subscription } from '@nats-io/transport-node';
import { ClientNats, type ReadPacket, type WritePacket } from '@nestjs/microservices';
import type { ConnectionOptions } from './connection.ts';
import { serializer } from './wire.ts';

type Callback = (packet: WritePacket) => void;

/** NATS itself has answered, with an empty message, that nobody listens on the subject. */
export class NoResponders extends Error {}

/**
 * Nest's client, with one subscription for all replies. Nest makes one for each request, which
 * costs a write to end it, and which a cluster has to announce to every node.
 */
export class SharedInboxClient extends ClientNats {
  private readonly inbox: string;
  private replies: Subscription | undefined;

  constructor(options: ConnectionOptions) {
    super(options);
    this.inbox = `${options.inboxPrefix}.${randomUUID()}`;
  }

  /** A packet's id is random, so only whoever got the request can name the subject of its reply. */
  protected override publish(request: ReadPacket, callback: Callback): () => void {
    const connection = this.unwrap<NatsConnection>();
    // NATS ends a subscription that the user's permissions refuse, and those may be put right.
    if (!this.replies || this.replies.isClosed()) this.replies = this.listen(connection);
    const packet = this.assignPacketId(request);
    const { data } = serializer.serialize(packet);
    const reply = `${this.inbox}.${packet.id}`;
    connection.publish(request.pattern as string, data, { reply });
    this.routingMap.set(packet.id, callback);
    return () => this.routingMap.delete(packet.id);
  }

  private listen(connection: NatsConnection): Subscription {
    return connection.subscribe(`${this.inbox}.*`, {
      callback: (err, reply) => {
        if (!err) return this.hear(reply);
        for (const callback of this.routingMap.values()) callback({ err });
      },
    });
  }

  private hear(reply: Msg): void {
    const id = reply.subject.slice(this.inbox.length + 1);
    const callback = this.routingMap.get(id) as Callback | undefined;
    if (!callback) return;
    if (reply.data.length === 0) {
      return callback({ err: new NoResponders('No responders.'), isDisposed: true });
    }
    const packet = { id, pattern: reply.subject, data: null };
    void this.createSubscriptionHandler(packet, callback)(null, reply);
  }
}
