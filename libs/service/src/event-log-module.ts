import { setTimeout as delay } from 'node:timers/promises';
import { Batcher } from '@handfast/batch';
import { Bus, Handles } from '@handfast/bus';
import {
  type LogName,
  type LogPage,
  type LogPageRequest,
  noticeSubjectOf,
  readLogOf,
  seekLogOf,
  type Sought,
} from '@handfast/contracts';
import { type Database, dataIdOf, EventLog, type AnyProjection, Relay } from '@handfast/event-log';
import { Controller, type DynamicModule, SetMetadata, type Type } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Background } from './background.ts';
import { Rebuilds } from './rebuilds.ts';
import { rewrapController } from './rewrap.ts';
import { SETTINGS, type TapSettings } from './settings.ts';

/** The first commit is announced at once. Those that follow within this time share a notice. */
const NOTICE_REST_MS = 50;

const PROJECTIONS = Symbol('projections');

/** Names the projections that a feature's module keeps of its service's log. */
export const Projects = (...projections: AnyProjection[]): ClassDecorator =>
  SetMetadata(PROJECTIONS, projections);

/**
 * Provides the service's `EventLog`, serves its pages to followers, and relays it to JetStream.
 * Projections are applied in the order of `modules`.
 */
export function eventLogModule(name: LogName, modules: Type[]): DynamicModule {
  const projections = modules.flatMap(
    (module): AnyProjection[] => Reflect.getMetadata(PROJECTIONS, module) ?? [],
  );

  @Controller()
  class LogController {
    constructor(private readonly log: EventLog) {}

    @Handles(readLogOf(name))
    read(request: LogPageRequest): Promise<LogPage> {
      return this.log.page(request);
    }

    @Handles(seekLogOf(name))
    async seek({ time }: { time?: string }): Promise<Sought> {
      const mark = await this.log.seek(time);
      return time ? { ...mark, archivedThrough: await this.log.archivedThrough(time) } : mark;
    }
  }

  const useFactory = async (
    db: Database,
    bus: Bus,
    background: Background,
    taps: TapSettings,
    rebuilds: Rebuilds,
  ): Promise<EventLog> => {
    const dataId = (await dataIdOf(db, name)) as string;
    const notices = new Batcher<void>(
      () => {
        bus.notify(noticeSubjectOf(name));
        background.stir();
        wakeRelay();
        return delay(NOTICE_REST_MS);
      },
      { maxItems: Infinity },
    );
    const log = new EventLog(db, projections, () => notices.add(), name);
    const relay = new Relay(bus.connection, name, log, dataId, {
      max_bytes: taps.HANDFAST_TAP_SIZE,
      num_replicas: taps.HANDFAST_TAP_REPLICAS,
    });
    const wakeRelay = background.repeat(
      'relay',
      { everyMs: 2_000, restMs: 200 },
      async () => (await relay.step()) || 'idle',
    );
    bus.onNotice(noticeSubjectOf(name), background.stir);
    rebuilds.replays.push(() => log.replay());
    return log;
  };

  return {
    module: class EventLogModule {},
    global: true,
    controllers: [LogController, rewrapController(name)],
    providers: [
      { provide: EventLog, inject: [Kysely, Bus, Background, SETTINGS, Rebuilds], useFactory },
    ],
    exports: [EventLog],
  };
}
