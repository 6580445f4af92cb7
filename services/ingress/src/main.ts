import 'reflect-metadata';
import { Bus } from '@handfast/bus';
import {
  Background,
  connectBus,
  createLogger,
  type Environment,
  Halt,
  LOGGER,
  readSettings,
  type Service,
  SETTINGS,
} from '@handfast/service';
import { A2aErrors } from './a2a/a2a-errors.ts';
import { refuseWhileHalted } from './access/halt-hook.ts';
import { AdminErrors, MAX_ADMIN_BODY_BYTES } from './admin/admin-errors.ts';
import { RoleGuard } from './admin/role-guard.ts';
import { FEATURES } from './features.ts';
import { shareOut } from './http/admission.ts';
import { corsFor } from './http/cors.ts';
import { Holders } from './http/holders.ts';
import { listen, type Listener } from './http/listener.ts';
import { Metrics } from './operations/metrics.ts';
import { Settings } from './settings.ts';

async function start(environment: Environment): Promise<{ stop(): Promise<void> }> {
  const settings = readSettings(Settings, environment);
  const logger = createLogger('ingress', settings.HANDFAST_LOG_LEVEL);
  const bus = await connectBus(settings.NATS_URL, 'ingress');
  const background = new Background('ingress', logger);
  const halt = new Halt('ingress', bus, logger, background);
  const providers = [
    { provide: SETTINGS, useValue: settings },
    { provide: LOGGER, useValue: logger },
    { provide: Bus, useValue: bus },
    { provide: Halt, useValue: halt },
    { provide: Metrics, useValue: new Metrics() },
    ...FEATURES.flatMap((feature) => feature.providers ?? []),
  ];

  const holders = new Holders(settings, bus);
  const listeners: Listener[] = [];
  async function stop(): Promise<void> {
    await Promise.all(listeners.map((listener) => listener.close()));
    await background.stop();
    await bus.close();
  }
  try {
    listeners.push(
      await listen({
        host: settings.HANDFAST_HOST,
        port: settings.HANDFAST_PORT,
        bodyLimit: settings.HANDFAST_MAX_REQUEST_SIZE,
        controllers: FEATURES.flatMap((feature) => feature.public ?? []),
        providers,
        errors: A2aErrors,
        cors: corsFor(settings.HANDFAST_CORS_ORIGINS),
        addHooks: (fastify) => {
          refuseWhileHalted(fastify, halt);
          shareOut(fastify, settings, (request) => holders.of(request));
        },
        drainMs: settings.HANDFAST_DRAIN_TIMEOUT,
        logger,
      }),
    );
    // Second, so that /readyz never answers before calls can be taken.
    listeners.push(
      await listen({
        host: settings.HANDFAST_ADMIN_HOST,
        port: settings.HANDFAST_ADMIN_PORT,
        bodyLimit: MAX_ADMIN_BODY_BYTES,
        controllers: FEATURES.flatMap((feature) => feature.admin ?? []),
        providers,
        errors: AdminErrors,
        guard: RoleGuard,
        drainMs: settings.HANDFAST_DRAIN_TIMEOUT,
        logger,
      }),
    );
  } catch (error) {
    await stop();
    throw error;
  }
  logger.info('Serving.');
  return { stop };
}

/** The only HTTP server. It holds no state, so it has nothing to migrate. */
export const service: Service = {
  name: 'ingress',
  settings: Settings,
  start,
  migrate: async () => {},
};
