import { bearerOf } from '@handfast/arp';
import type { Bus } from '@handfast/bus';
import {
  CheckApiKey,
  type Credentials,
  FindAgentOfCallback,
  FindConnectionOfToken,
  FindPeer,
} from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { dpopCredentialsOf } from '../a2a/dpop.ts';
import { isA2aRoute } from '../a2a/routes.ts';
import { Identities } from '../identities/identities.ts';
import type { Settings } from '../settings.ts';
import { isPublicDocument } from './cors.ts';
import { STRANGERS } from './stock.ts';

type Params = Partial<Record<'peer' | 'taskId' | 'decisionId', string>>;
type Find = () => Promise<string | null>;

/** A token that is revoked meanwhile uses only the share that it had. */
const KNOWN_MS = 600_000;

/**
 * Finds whose share a request uses, from its headers: a connection's, a runtime's, or strangers'.
 * Only what has been verified counts. A token can be encoded in many ways, the id inside one can be
 * forged, and every caller may come from one proxy's address.
 */
export class Holders {
  private readonly identities: Identities;
  /** Only good credentials are kept, so strangers cannot fill it. */
  private readonly known = new LRUCache<string, string, Find>({
    max: 100_000,
    ttl: KNOWN_MS,
    ignoreFetchAbort: true,
    allowStaleOnFetchRejection: true,
    fetchMethod: async (_key, _stale, { context: find }) => (await find()) ?? undefined,
  });

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
  ) {
    this.identities = new Identities(settings, bus);
  }

  async of(request: FastifyRequest): Promise<string> {
    const route = request.routeOptions.url ?? '';
    // Whatever went wrong here goes wrong for the handler too, which says so in the caller's dialect.
    const holder =
      request.headers.authorization && (await this.find(request, route).catch(() => null));
    if (holder) return holder;
    if (route.endsWith('/didcomm')) return STRANGERS.envelopes;
    return request.method === 'GET' && isPublicDocument(request.url)
      ? STRANGERS.documents
      : STRANGERS.others;
  }

  private async find(request: FastifyRequest, route: string): Promise<string | null | undefined> {
    const bearer = bearerOf(request.headers.authorization) ?? '';
    const { peer, taskId = '', decisionId = '' } = request.params as Params;
    if (route.startsWith('/callbacks/'))
      return (await this.bus.call(FindAgentOfCallback, { taskId, decisionId, token: bearer }))
        .agent;
    if (peer !== undefined || route.startsWith('/worker/'))
      return this.remembered(['key', peer, bearer], () => this.ofKey(bearer, peer));
    if (!isA2aRoute(route)) return null;

    const { did: callee } = await this.identities.of(request);
    const proved = dpopCredentialsOf(request, this.settings.HANDFAST_PUBLIC_URL);
    // A token that is bound to a key says nothing without this request's own proof.
    if (proved) return this.ofToken({ callee, ...proved });
    return this.remembered(['token', callee, bearer], () => this.ofToken({ callee, bearer }));
  }

  private remembered(shown: unknown[], find: Find): Promise<string | undefined> {
    return this.known.fetch(sha256(JSON.stringify(shown)), { context: find });
  }

  private async ofToken(credentials: Credentials): Promise<string | null> {
    return (await this.bus.call(FindConnectionOfToken, credentials)).connectionId;
  }

  private async ofKey(key: string, peer: string | undefined): Promise<string | null> {
    const { role, agent = null } = (await this.bus.call(CheckApiKey, { key })).apiKey ?? {};
    if (peer === undefined) return role === 'worker' ? agent : null;
    if (role !== 'agent' || !agent) return null;
    return (await this.bus.call(FindPeer, { caller: agent, peer })).access.connectionId;
  }
}
