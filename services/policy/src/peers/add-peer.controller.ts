import { isDeepStrictEqual } from 'node:util';
import { Bus, Handles } from '@handfast/bus';
import {
  AddPeer,
  ChangeConnection,
  ComparePeer,
  ConnectPeer,
  DiscoverPeer,
  GetConnection,
  Grant,
  type PeerRecord,
  type ReachOptions,
  type ReplyOf,
  type RequestOf,
  SealedReach,
} from '@handfast/contracts';
import { HandfastError, hasCode, invalidRequest } from '@handfast/errors';
import {
  assertSecretsGiven,
  changed,
  formerAddresses,
  httpUrlOf,
  ownUrlsOf,
  reachOf,
  SETTINGS,
  withCredentialHeader,
} from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import type { Settings } from '../settings.ts';
import { hostedNameAt, peerUrlOf, standInDidOf } from '../connections/peer-dids.ts';
import { PeerConnections } from './peer-connections.ts';
import { PeerRecords } from './peer-records.ts';

const setsTerms = ({ purpose, policy, expiresAt, scopes, obligations }: Grant): boolean =>
  (purpose ?? policy ?? expiresAt) !== undefined || scopes.length + obligations.length > 0;

const fixedEndpointOf = (
  { endpoint }: ReachOptions,
  before: PeerRecord | null,
): string | undefined =>
  changed(endpoint, before?.fixedEndpoint, (text) => httpUrlOf(text, 'endpoint'));

/** Without the members that are undefined. */
const plain = (value: object): unknown => JSON.parse(JSON.stringify(value));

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
  async add(request: RequestOf<typeof AddPeer>): Promise<ReplyOf<typeof AddPeer>> {
    const url = peerUrlOf(request.url);
    if (ownUrlsOf(this.settings).includes(hostedNameAt(url)?.publicUrl ?? ''))
      throw invalidRequest('That agent is hosted here. Propose a connection between the two.');
    const peer = standInDidOf(url);
    const found = await this.remember(peer, url, request);
    const connection = await this.connect(peer, url, request);
    const warnings = [...(found.warnings ?? []), ...(connection.warnings ?? [])];
    return { ...connection, ...found, warnings: warnings.length > 0 ? warnings : undefined };
  }

  @Handles(ComparePeer)
  async compare(request: RequestOf<typeof ComparePeer>): Promise<ReplyOf<typeof ComparePeer>> {
    const url = peerUrlOf(request.url);
    const pair = { agent: request.agent, peer: standInDidOf(url) };
    const before = await this.records.find(pair);
    if (!before) return { peer: pair.peer, isSame: false };
    const kept = await this.records.open(pair, before);
    const has = {
      credential: kept.credential ?? kept.oauth,
      ca: kept.tls?.ca,
      cert: kept.tls?.cert,
    };
    if (request.unread?.some((member) => !has[member])) return { peer: pair.peer, isSame: false };
    try {
      // A header that the card named is stored as if it had been given.
      const reach = withCredentialHeader(reachOf(request, kept), kept.credential?.header);
      const given = [url.href, fixedEndpointOf(request, before), reach];
      const stored = [before.url, before.fixedEndpoint, kept];
      return { peer: pair.peer, isSame: isDeepStrictEqual(plain(given), plain(stored)) };
    } catch (error) {
      if (hasCode(error, 'invalid_request')) return { peer: pair.peer, isSame: false };
      throw error;
    }
  }

  private async connect(
    peer: string,
    url: URL,
    request: RequestOf<typeof AddPeer>,
  ): Promise<ReplyOf<typeof ConnectPeer>> {
    const { agent, afresh, ifEarlier, actor } = request;
    const grant = Grant.parse(request);
    const earlier = (await this.connections.from(agent, [peer])).filter(({ isOver }) => !isOver);
    if (earlier[0] && !afresh && !setsTerms(grant))
      return this.bus.call(GetConnection, { connectionId: earlier[0].connectionId });
    const follows = earlier[0]?.connectionId;
    if (!follows || afresh) grant.purpose ??= `Calls to ${url.origin}${url.pathname}`.slice(0, 500);
    const connection = await this.bus.call(ConnectPeer, {
      ...grant,
      agent,
      peer,
      follows,
      afresh,
      ifEarlier,
      actor,
    });
    for (const { connectionId } of earlier.slice(1))
      await this.bus.call(ChangeConnection, { connectionId, change: 'revoke', actor });
    return connection;
  }

  private async remember(
    peer: string,
    url: URL,
    request: RequestOf<typeof AddPeer>,
  ): Promise<Pick<ReplyOf<typeof AddPeer>, 'endpoint' | 'warnings'>> {
    const { agent, actor } = request;
    const pair = { agent, peer };
    const before = await this.records.find(pair);
    const reach = reachOf(request, await this.records.open(pair, before ?? {}));
    const fixedEndpoint = fixedEndpointOf(request, before);
    const assertKnown = (endpoint: string): void => {
      const { origin } = new URL(endpoint);
      if (origin !== before?.origin && origin !== url.origin)
        assertSecretsGiven(request, reach, `The peer's endpoint is now at ${origin}.`);
    };
    if (fixedEndpoint) assertKnown(fixedEndpoint);

    const { card, corrections, warnings } = await this.bus.call(DiscoverPeer, {
      ...(await this.records.seal(pair, reach)),
      url: url.href,
      endpoint: fixedEndpoint,
      current: before?.endpoint,
    });
    const { href: endpoint, origin, protocol } = new URL(card.interface.url);
    if (url.protocol === 'https:' && protocol !== 'https:' && !fixedEndpoint) {
      const advice = "Give the endpoint's own https URL instead.";
      throw new HandfastError('card_invalid', `The card names a plain HTTP endpoint. ${advice}`);
    }
    assertKnown(endpoint);
    const sealed = await this.records.seal(
      pair,
      withCredentialHeader(reach, card.credentialHeader),
    );
    const left = before ? [{ ...SealedReach.parse(before), url: before.endpoint }] : [];
    const former = formerAddresses([...left, ...(before?.former ?? [])], endpoint);
    const place = { url: url.href, origin, endpoint, fixedEndpoint, corrections, former };
    await this.records.publish(peer, card, actor);
    await this.records.save(pair, { ...place, ...sealed }, actor);
    return { endpoint, warnings };
  }
}
