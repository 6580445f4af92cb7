import { Bus, Handles } from '@handfast/bus';
import {
  AddPeer,
  ChangeConnection,
  type Connection,
  ConnectPeer,
  FetchPeerCard,
  GetConnection,
  type Grant,
  type PeerCredential,
  type RequestOf,
  sealSecretOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import type { Settings } from '../settings.ts';
import { hostedNameAt, peerUrlOf, standInDidOf } from './parties.ts';
import { PeerConnections } from './peer-connections.ts';
import { peerIdOf, PeerRecords } from './peer-records.ts';

const invalid = (message: string): HandfastError => new HandfastError('invalid_request', message);

const setsTerms = ({ purpose, policy, expiresAt, scopes, obligations }: Grant): boolean =>
  (purpose ?? policy ?? expiresAt) !== undefined || scopes.length + obligations.length > 0;

@Controller()
export class AddPeerController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly records: PeerRecords,
    private readonly connections: PeerConnections,
    private readonly bus: Bus,
  ) {}

  /** Adding a peer again keeps its connection, unless new terms are given: those replace it. */
  @Handles(AddPeer)
  async add(request: RequestOf<typeof AddPeer>): Promise<Connection> {
    const { url: given, credential: _, credentialHeader: __, agent, actor, ...grant } = request;
    const url = peerUrlOf(given);
    if (hostedNameAt(url)?.publicUrl === this.settings.HANDFAST_PUBLIC_URL)
      throw invalid('That agent is hosted here. Connect the two with `handfast pair propose`.');
    const peer = standInDidOf(url);
    await this.remember(peer, url, request);

    const earlier = (await this.connections.from(agent, [peer])).filter(({ isOver }) => !isOver);
    if (earlier[0] && !setsTerms(grant))
      return this.bus.call(GetConnection, { connectionId: earlier[0].connectionId });
    const follows = earlier[0]?.connectionId;
    if (!follows) grant.purpose ??= `Calls to ${url.origin}${url.pathname}`.slice(0, 500);
    const connection = await this.bus.call(ConnectPeer, { ...grant, agent, peer, follows, actor });
    for (const { connectionId } of earlier)
      await this.bus.call(ChangeConnection, { connectionId, change: 'revoke', actor });
    return connection;
  }

  private async remember(
    peer: string,
    url: URL,
    request: RequestOf<typeof AddPeer>,
  ): Promise<void> {
    const { agent, actor, credential: secret, credentialHeader: header } = request;
    const pair = { agent, peer };
    const before = await this.records.find(pair);
    const kept = secret === undefined ? before?.credential : undefined;
    const sealed: PeerCredential | undefined = secret
      ? await this.bus.call(sealSecretOf('credential'), { id: peerIdOf(pair), secret })
      : kept;
    if (header && !sealed) throw invalid('A credential header needs a credential.');
    let credential = sealed && { ...sealed, header: header ?? before?.credential?.header };

    const card = await this.bus.call(FetchPeerCard, { url: url.href, credential, fresh: true });
    const { origin, protocol } = new URL(card.interface.url);
    if (url.protocol === 'https:' && protocol !== 'https:') {
      const advice = "Give the endpoint's own https URL instead.";
      throw new HandfastError('card_invalid', `The card names a plain HTTP endpoint. ${advice}`);
    }
    if (kept && origin !== before?.origin)
      throw invalid(
        `The peer's endpoint is now at ${origin}. To trust that, give the credential again.`,
      );
    credential &&= { ...credential, header: credential.header ?? card.credentialHeader };
    await this.records.publish(peer, card, actor);
    await this.records.save(pair, { format: 1, url: url.href, origin, credential }, actor);
  }
}
