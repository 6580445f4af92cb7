import { Bus } from '@handfast/bus';
import { FindHostedAgent, GetRegistration } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { ownUrlsOf, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '../settings.ts';
import { hostedNameAt, partiesAt, peerUrlOf } from '../connections/peer-dids.ts';

/** Reads the ways in which a caller may name an agent. It asks no other host. */
@Injectable()
export class PeerNames {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  /** The DIDs and connection ids that a reference may mean. */
  async meaningsOf(peer: string): Promise<string[]> {
    if (/^(did:|conn_)/.test(peer)) return [peer];
    if (/^https?:/i.test(peer)) {
      const { HANDFAST_MIRROR_SUFFIX: suffix } = this.settings;
      const url = peerUrlOf(peer);
      const hosted = hostedNameAt(url);
      if (hosted && ownUrlsOf(this.settings).includes(hosted.publicUrl)) {
        const { agent } = await this.bus.call(FindHostedAgent, { name: hosted.name });
        return agent ? [agent.did] : [];
      }
      // A gateway also serves an agent that has a host of its own under `/id/<that host>/`.
      const own = hosted?.name.includes('.') ? [`did:web:${hosted.name}`] : [];
      return [...partiesAt(url, suffix), ...own];
    }
    try {
      return [(await this.bus.call(GetRegistration, { agent: peer })).did];
    } catch (error) {
      if (!hasCode(error, 'agent_not_found', 'invalid_request')) throw error;
      return [`did:web:${peer.toLowerCase()}`];
    }
  }
}
