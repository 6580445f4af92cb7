import { Bus, Handles } from '@handfast/bus';
import {
  type LogName,
  type LogPage,
  type LogPageRequest,
  noticeSubjectOf,
  readLogOf,
} from '@handfast/contracts';
import { type Database, EventLog, type Projection, Relay } from '@handfast/event-log';
import { Controller, type DynamicModule } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Background } from './background.ts';

/** Provides the service's `EventLog`, serves its pages to followers, and relays it to JetStream. */
export function eventLogModule(name: LogName, projections: Projection[]): DynamicModule {
  @Controller()
  class LogController {
    constructor(private readonly log: EventLog) {}

    @Handles(readLogOf(name))
    read(request: LogPageRequest): Promise<LogPage> {
      return this.log.page(request);
    }
  }

  const useFactory = (db: Database, bus: Bus, background: Background): EventLog => {
    const log: EventLog = new EventLog(
      db,
      projections,
      () => {
        bus.notify(noticeSubjectOf(name));
        wakeRelay();
      },
      name,
    );
    const relay = new Relay(bus.connection, name, log);
    const wakeRelay = background.repeat('relay', { everyMs: 2_000, restMs: 200 }, () =>
      relay.step(),
    );
    return log;
  };

  return {
    module: class EventLogModule {},
    controllers: [LogController],
    providers: [{ provide: EventLog, inject: [Kysely, Bus, Background], useFactory }],
    exports: [EventLog],
  };
}
