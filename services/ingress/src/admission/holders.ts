import { bearerOf } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { CheckApiKey, FindAgentOfCallback } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { isA2aRoute } from '../a2a/routes.ts';
import { Callers } from '../callers/callers.ts';
import type { Holder, Remember } from '../callers/credential-kind.ts';
import { isPublicDocument } from '../http/cors.ts';
import { STRANGERS } from '../http/stock.ts';

type Find = () => Promise<Holder>;

/** A token that is revoked meanwhile uses only the share that it had. */
const KNOWN_MS = 600_000;

/**
 * Finds whose share a request uses, from its headers: a connection's, a runtime's, or strangers'.
 * Only what has been verified counts. A token can be encoded in many ways, the id inside one can be
 * forged, and every caller may come from one proxy's address.
 */
@Injectable()
export class Holders {
  /** Only good credentials are kept, so strangers cannot fill it. */
  private readonly known = new LRUCache<string, string, Find>({
    max: 100_000,
    ttl: KNOWN_MS,
    ignoreFetchAbort: true,
    allowStaleOnFetchRejection: true,
    fetchMethod: async (_key, _stale, { context: find }) => (await find()) ?? undefined,
  });

  private readonly remember: Remember = (shown, find) =>
    this.known.fetch(sha256(JSON.stringify(shown)), { context: find });

  constructor(
    private readonly callers: Callers,
    private readonly bus: Bus,
  ) {}

  async of(request: FastifyRequest): Promise<string> {
    // Whatever went wrong here goes wrong for the handler too, which says so in the caller's dialect.
    const holder = await this.find(request).catch(() => null);
    if (holder) return holder;
    return request.method === 'GET' && isPublicDocument(request.url)
      ? STRANGERS.documents
      : STRANGERS.others;
  }

  private async find(request: FastifyRequest): Promise<Holder> {
    const route = request.routeOptions.url ?? '';
    if (isA2aRoute(route) || route.includes('/peers/') || route.endsWith('/didcomm'))
      return this.callers.kindOf(request).holderOf(request, this.remember);
    const token = bearerOf(request.headers.authorization);
    if (!token) return null;
    if (route.startsWith('/worker/'))
      return this.remember(['worker', token], () => this.ofWorker(token));
    if (!route.startsWith('/callbacks/')) return null;
    const { taskId, decisionId } = request.params as Record<'taskId' | 'decisionId', string>;
    return (await this.bus.call(FindAgentOfCallback, { taskId, decisionId, token })).agent;
  }

  private async ofWorker(key: string): Promise<Holder> {
    const { apiKey } = await this.bus.call(CheckApiKey, { key });
    return apiKey?.role === 'worker' ? apiKey.agent : null;
  }
}
