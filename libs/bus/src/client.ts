import { randomUUID } from 'node:crypto';
import type { Msg, NatsConnection, Subscription } from '@nats-io/transport-node';
import { ClientNats, type WritePacket } from '@nestjs/microservices';
import type { ConnectionOptions } from './connection.ts';

type Hear = (packet: WritePacket<string>) => void;

/** NATS itself has answered, with an empty message, that nobody listens on the subject. */
export class NoResponders extends Error {}

/**
 * Nest's connection, with one subscription for all replies. Nest's own `send` makes one for each
 * request, which costs a write to end it, and which a cluster has to announce to every node.
 */
export class SharedInboxClient extends ClientNats {
  private readonly inbox: string;
  private replies: Subscription | undefined;
  isConnected = false;

  constructor(options: ConnectionOptions) {
    super(options);
    this.inbox = `${options.inboxPrefix}.${randomUUID()}`;
    this.status.subscribe((status) => (this.isConnected = `${status}` === 'connected'));
  }

  /** Passes on each reply, until the function that this gives is called. */
  request(subject: string, text: string, hear: Hear): () => void {
    if (!this.isConnected) throw new Error('The connection to NATS has been lost.');
    const connection = this.unwrap<NatsConnection>();
    // NATS ends a subscription that the user's permissions refuse, and those may be put right.
    if (!this.replies || this.replies.isClosed()) this.replies = this.listen(connection);
    // It is random, so only whoever got the request can name the subject of its reply.
    const id = randomUUID();
    connection.publish(subject, Buffer.from(text), { reply: `${this.inbox}.${id}` });
    this.routingMap.set(id, hear);
    return () => this.routingMap.delete(id);
  }

  private listen(connection: NatsConnection): Subscription {
    return connection.subscribe(`${this.inbox}.*`, {
      callback: (err, reply) => {
        if (!err) return this.route(reply);
        for (const hear of this.routingMap.values()) hear({ err });
      },
    });
  }

  private route(reply: Msg): void {
    const hear = this.routingMap.get(reply.subject.slice(this.inbox.length + 1)) as
      Hear | undefined;
    if (reply.data.length === 0) hear?.({ err: new NoResponders('No responders.') });
    else hear?.({ response: reply.string() });
  }
}
