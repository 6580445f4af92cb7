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
import type { DynamicModule } from '@nestjs/common';
import { A2aModule } from './a2a/a2a.module.ts';
import { MAX_ADMIN_BODY_BYTES } from './admin/admin-errors.ts';
import { AdminModule } from './admin/admin.module.ts';
import { AdmissionModule } from './admission/admission.module.ts';
import { AgentsModule } from './agents/agents.module.ts';
import { AuditModule } from './audit/audit.module.ts';
import { DidcommModule } from './didcomm/didcomm.module.ts';
import { DocumentsModule } from './documents/documents.module.ts';
import { corsFor } from './http/cors.ts';
import { listen, type Listener } from './http/listener.ts';
import { InboxModule } from './inbox/inbox.module.ts';
import { LedgerModule } from './ledger/ledger.module.ts';
import { KeysModule } from './keys/keys.module.ts';
import { OperationsModule } from './operations/operations.module.ts';
import { PagesModule } from './pages/pages.module.ts';
import { PairingModule } from './pairing/pairing.module.ts';
import { PeersModule } from './peers/peers.module.ts';
import { RegistryModule } from './registry/registry.module.ts';
import { RuntimesModule } from './runtimes/runtimes.module.ts';
import { SessionsModule } from './sessions/sessions.module.ts';
import { Settings } from './settings.ts';

// A module that has controllers is imported only here, or its routes could reach the other listener.
export const PUBLIC_MODULES = [
  AdmissionModule,
  A2aModule,
  DidcommModule,
  DocumentsModule,
  LedgerModule,
  PairingModule,
  RegistryModule,
  RuntimesModule,
];
export const ADMIN_MODULES = [
  AdminModule,
  AgentsModule,
  AuditModule,
  InboxModule,
  KeysModule,
  OperationsModule,
  PagesModule,
  PeersModule,
  SessionsModule,
];

async function start(environment: Environment): Promise<{ stop(): Promise<void> }> {
  const settings = readSettings(Settings, environment);
  const logger = createLogger('ingress', settings.HANDFAST_LOG_LEVEL);
  const bus = await connectBus(settings.NATS_URL, 'ingress');
  const background = new Background('ingress', logger);
  // Each listener is an application of its own, and these are all that the two share.
  const providers = [
    { provide: SETTINGS, useValue: settings },
    { provide: LOGGER, useValue: logger },
    { provide: Bus, useValue: bus },
    { provide: Background, useValue: background },
    { provide: Halt, useValue: new Halt('ingress', bus, logger, background) },
  ];
  const resources: DynamicModule = {
    module: class ResourcesModule {},
    global: true,
    providers,
    exports: providers,
  };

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
        modules: [resources, ...PUBLIC_MODULES],
        cors: corsFor(settings.HANDFAST_CORS_ORIGINS),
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
        modules: [resources, ...ADMIN_MODULES],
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
