import { Handles } from '@handfast/bus';
import { ListPeerSecrets, type PolicyEvent, type ReplyOf } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Controller } from '@nestjs/common';

@Controller()
export class PeerSecretsController {
  constructor(private readonly log: EventLog<PolicyEvent>) {}

  /** A peer's earlier records count too: whoever has the database has those. */
  @Handles(ListPeerSecrets)
  async list(): Promise<ReplyOf<typeof ListPeerSecrets>> {
    const found = (await this.log.everyOf('PeerAdded')).flatMap(({ data, content }) =>
      (content?.credential ?? content?.oauth ?? content?.tls?.sealedKey)
        ? { agent: data.agent, url: `${content?.url}` }
        : [],
    );
    return [...new Map(found.map((peer) => [`${peer.agent} ${peer.url}`, peer])).values()];
  }
}
