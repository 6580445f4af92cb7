import type { Halt } from '@handfast/service';
import type { FastifyInstance } from 'fastify';

/**
 * Cards, keys, statuses and revocation lists are as stale as the connections, so a halted gateway
 * answers for nothing in public but its ledger, by which auditors can see what was lost.
 */
export function refuseWhileHalted(fastify: FastifyInstance, halt: Halt): void {
  fastify.addHook('onRequest', (request, _reply, done) => {
    if (halt.isLifted || request.routeOptions.url?.startsWith('/ledger/')) return done();
    halt.assertLifted().then(() => done(), done);
  });
}
