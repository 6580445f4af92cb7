import 'reflect-metadata';
import { setTimeout as delay } from 'node:timers/promises';
import { BatchServer, Bus, connectionOptions, Handles, leaveWhenStale } from '@handfast/bus';
import { type BusService, checkHealthOf, LOGS, type MasterKeyStatus } from '@handfast/contracts';
import {
  assertWritable,
  type Database,
  migrate,
  type Migrations,
  openDatabase,
} from '@handfast/event-log';
import { gauge } from '@handfast/telemetry';
import { Controller, type DynamicModule, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { MicroserviceOptions } from '@nestjs/microservices';
import { Kysely } from 'kysely';
import type { z } from 'zod';
import { Background } from './background.ts';
import { cannotUse, connectBus } from './connect.ts';
import { explainError } from './errors.ts';
import { eventLogModule } from './event-log-module.ts';
import { createLogger, LOGGER, nestLoggerOf } from './logger.ts';
import { Outbox } from './outbox.ts';
import { rebuildController, Rebuilds } from './rebuilds.ts';
import {
  DatabaseSettings,
  type Environment,
  readSettings,
  SETTINGS,
  withBusSettings,
} from './settings.ts';

/** Past the drain, how long a stopping service has to hand its work over, and then to hang up. */
const HAND_OVER_MS = 4_000;
const HANG_UP_MS = 500;

export interface Service {
  name: string;
  /** Every setting that it reads. */
  settings: z.ZodObject;
  migrations?: Migrations;
  /** Says, without changing anything, that the keys in the settings suit the data. Else it throws. */
  checkKeys?: (db: Database, environment: Environment) => Promise<MasterKeyStatus | undefined>;
  /** Comes after `migrate`. Resolves once the service is serving. */
  start(environment: Environment): Promise<{ stop(): Promise<void> }>;
  migrate(environment: Environment): Promise<void>;
}

interface Definition extends Pick<Service, 'checkKeys'> {
  name: BusService;
  settings?: z.ZodObject;
  migrations: Migrations;
  /** Every feature. Each may inject the settings, the logger, `Bus`, `Kysely`, `Background`, `Outbox` and `EventLog`. */
  modules: Type[];
}

/** A Nest application that owns one Postgres schema and answers requests on the bus. */
export function busService(definition: Definition): Service {
  const { name, settings, migrations, checkKeys, modules } = definition;
  const schema = withBusSettings(settings);

  async function migrateSchema(environment: Environment): Promise<void> {
    const { DATABASE_URL } = readSettings(DatabaseSettings, environment);
    await migrate(DATABASE_URL, name, migrations).catch(cannotUse('Postgres', 'DATABASE_URL'));
  }

  async function start(environment: Environment): Promise<{ stop(): Promise<void> }> {
    const values = readSettings(schema, environment);
    const logger = createLogger(name, values.HANDFAST_LOG_LEVEL);
    const bus = await connectBus(values.NATS_URL, name);
    const db = openDatabase(values.DATABASE_URL, name);
    const background = new Background(name, logger);
    bus.onReconnect(background.stir);
    const resources: DynamicModule = {
      module: class ResourcesModule {},
      global: true,
      controllers: [healthController(name), rebuildController(name)],
      providers: [
        { provide: SETTINGS, useValue: values },
        { provide: LOGGER, useValue: logger },
        { provide: Bus, useValue: bus },
        { provide: Kysely, useValue: db },
        { provide: Background, useValue: background },
        { provide: Outbox, useValue: new Outbox(db, background, logger) },
        Rebuilds,
      ],
      exports: [SETTINGS, LOGGER, Bus, Kysely, Background, Outbox, Rebuilds],
    };
    const log = LOGS.filter((log) => log === name).map((own) => eventLogModule(own, modules));
    const strategy = new BatchServer(
      {
        ...connectionOptions(values.NATS_URL, name),
        queue: name,
        gracefulShutdown: true,
        gracePeriod: values.HANDFAST_DRAIN_TIMEOUT + 1_000,
      },
      (error) => explainError(error, logger),
    );
    gauge('bus_requests', 'Bus requests that a service is answering.', (result) =>
      result.observe(strategy.inHand, { service: name }),
    );

    let app: { close(): Promise<void> } | undefined;
    async function stop(): Promise<void> {
      background.beginDrain(values.HANDFAST_DRAIN_TIMEOUT);
      // Unsubscribes, waits for the requests in hand, then runs the features' shutdown hooks.
      await orGiveUp(app?.close(), HAND_OVER_MS);
      const ended = background.stop().then(() => Promise.all([bus.close(), db.destroy()]));
      await orGiveUp(ended, HANG_UP_MS);
    }
    /** A server that hangs costs each step a timeout. What is cut short is taken up as after a crash. */
    async function orGiveUp(step: Promise<unknown> | undefined, graceMs: number): Promise<void> {
      const overdue = background.drainOver.then(() => delay(graceMs, 'overdue', { ref: false }));
      if ((await Promise.race([step, overdue])) === 'overdue')
        logger.warn('Stopping with work unfinished, since HANDFAST_DRAIN_TIMEOUT has passed.');
    }
    try {
      const microservice = await NestFactory.createMicroservice<MicroserviceOptions>(
        { module: class ServiceModule {}, imports: [resources, ...log, ...modules] },
        { strategy, logger: nestLoggerOf(logger), abortOnError: false },
      );
      app = microservice;
      await microservice.listen();
      leaveWhenStale(strategy.unwrap());
      await strategy.ready();
    } catch (error) {
      await stop();
      throw error;
    }
    // A service that only reads would otherwise stay on a server that a failover has left behind.
    background.repeat('write-check', { everyMs: 2_000 }, async () => {
      await assertWritable(db);
      return 'idle';
    });
    logger.info('Serving.');
    return { stop };
  }

  return { name, settings: schema, migrations, checkKeys, start, migrate: migrateSchema };
}

function healthController(name: BusService): Type {
  @Controller()
  class HealthController {
    constructor(private readonly db: Kysely<unknown>) {}

    @Handles(checkHealthOf(name))
    async check(): Promise<object> {
      await assertWritable(this.db);
      return {};
    }
  }
  return HealthController;
}
