import type { Halt } from '@handfast/service';
import type { FastifyInstance } from 'fastify';

const STILL_SERVED = /^\/(ledger|witness\/:originHash)\//;

/**
 * Cards, keys, statuses and revocation lists are as stale as the connections, so a halted gateway
 * answers for nothing in public but its ledger, by which auditors can see what was lost, and what it
 * has cosigned, by which a partner that was restored with it can.
 */
export function refuseWhileHalted(fastify: FastifyInstance, halt: Halt): void {
  fastify.addHook('onRequest', (request, _reply, done) => {
    if (halt.isLifted || STILL_SERVED.test(request.routeOptions.url ?? '')) return done();
    halt.assertLifted().then(() => done(), done);
  });
}
