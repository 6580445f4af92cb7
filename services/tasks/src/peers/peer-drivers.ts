import { linkSettingsOf, type Message } from '@handfast/a2a';
import { ARP_EXTENSION_URI, DIDCOMM_PROTOCOL } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { OpenPeer, type PeerRoute } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { RemoteClient, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { A2aDriver } from '../drivers/a2a/a2a-driver.ts';
import { A2aClient } from '../drivers/a2a/client.ts';
import { Briefs } from '../runtimes/briefs.ts';
import { inEitherDialect } from '../drivers/dialect-fallback.ts';
import type { Driver } from '../drivers/driver.ts';
import { Ended, failed, INTERRUPTED } from '../drivers/endings.ts';
import { FallbackDriver } from '../drivers/fallback-driver.ts';
import { authorize, passedOn } from '../drivers/outgoing.ts';
import { DidcommDriver } from '../didcomm/didcomm-driver.ts';
import { Envelopes } from '../didcomm/envelopes.ts';
import type { Settings } from '../settings.ts';
import type { Task } from '../tasks/task.ts';
import { ArpClient } from './peer-client.ts';
import { PeerToken } from './peer-token.ts';

/** What ARP's hosts expect beside the message. */
function withArpMembers(message: Message, from: string, connectionId: string): Message {
  const type = `${DIDCOMM_PROTOCOL}/request`;
  const arp = { type, thid: message.contextId, from, connection_id: connectionId };
  return {
    ...message,
    extensions: [...new Set([ARP_EXTENSION_URI, ...(message.extensions ?? [])])],
    metadata: { ...message.metadata, arp },
  };
}

/** Delivers the calls that hosted agents make to agents elsewhere. */
@Injectable()
export class PeerDrivers {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly client: RemoteClient,
    private readonly briefs: Briefs,
    private readonly envelopes: Envelopes,
    private readonly bus: Bus,
  ) {}

  /** Null if the callee is hosted here. */
  async for(task: Task): Promise<Driver | null> {
    const route = await this.routeOf(task);
    if (!route) return null;
    const { card, token: bearer, ...reach } = route;
    const { HANDFAST_MAX_REPLY_SIZE: maxBytes, HANDFAST_RUNTIME_SILENCE: silenceMs } =
      this.settings;
    const token = bearer
      ? new PeerToken(this.bus, task.access, bearer, !!card?.arp?.dpop)
      : undefined;
    if (task.turn?.extensions?.includes(DIDCOMM_PROTOCOL))
      return new DidcommDriver(this.envelopes, this.briefs, (token ?? task.access).connectionId);

    const link = this.client.linkWith(linkSettingsOf(reach));
    const arpClientAt = (endpoint: A2aClient['endpoint']): A2aClient =>
      new ArpClient(link, endpoint, maxBytes, token);
    const driverOn = (client: A2aClient): Driver =>
      new A2aDriver({
        client,
        idempotent: false,
        silenceMs,
        contexts: this.briefs.contexts,
        headersFor: async (now, request) => {
          await authorize(link);
          return { ...passedOn(now, reach.forwardHeaders), ...(await token?.headersFor(request)) };
        },
        messageFor: async (now, sent) => {
          const message = await this.briefs.a2aMessage(now, sent);
          return token ? withArpMembers(message, task.access.caller, token.connectionId) : message;
        },
      });
    const begun = task.remote?.endpoint;
    if (begun)
      return driverOn(card?.arp ? arpClientAt(begun) : new A2aClient(link, begun, maxBytes));
    if (!card) throw new TypeError('A route has no card, and its task no endpoint.');
    if (!card.arp) {
      return card.isDialectUnsure
        ? inEitherDialect(link, card.interface, maxBytes, driverOn)
        : driverOn(new A2aClient(link, card.interface, maxBytes));
    }
    // The reference ARP's cards say A2A 1.0, but its hosts speak RFC-0005's form alone.
    const stated = { ...card.interface, ...(card.isDialectUnsure && { dialect: '1.0' as const }) };
    const older = { ...card.interface, dialect: 'rfc-0005', streaming: false } as const;
    return new FallbackDriver(driverOn(arpClientAt(stated)), driverOn(arpClientAt(older)));
  }

  private async routeOf(task: Task): Promise<PeerRoute | null> {
    const { access, remote, delivered, claims, turnAt } = task;
    try {
      return (await this.bus.call(OpenPeer, { ...access, at: remote?.endpoint?.url })).route;
    } catch (error) {
      if (!(error instanceof HandfastError) || ['unavailable', 'internal'].includes(error.code))
        throw error;
      // The peer has the task, so its card is worth waiting for as long as the task may run.
      if (delivered && Date.now() < Date.parse(turnAt) + this.settings.HANDFAST_TASK_TIMEOUT)
        throw new HandfastError('unavailable', error.message);
      if (delivered || claims > 1) throw new Ended(INTERRUPTED);
      const reason = error.code === 'card_invalid' ? 'peer_card_invalid' : 'peer_unreachable';
      throw new Ended(failed(reason, `${error.message} The message was not sent.`));
    }
  }
}
