import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  cloudEventOf,
  eventTypesUnder,
  LogMark,
  LOGS,
  readLogOf,
  seekLogOf,
} from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { type Marks, readTogether } from '@handfast/event-log';
import { decodeCursor, encodeCursor } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { Input, Serves } from '../admin/routing.ts';

const Cursor = z.partialRecord(z.enum(LOGS), LogMark);

/** Reads the logs themselves, so it reaches back further than JetStream, and needs no NATS user. */
@Controller()
export class TapsController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listEvents)
  async list(
    @Input() { subject, since, cursor }: InputOf<typeof ROUTES.listEvents>,
  ): Promise<OutputOf<typeof ROUTES.listEvents>> {
    const wanted = eventTypesUnder(subject);
    if (Object.keys(wanted).length === 0) {
      throw invalidRequest(
        `No event has that subject. Subjects are handfast.events.<log>.<type>.v1, and the logs are ${LOGS.join(', ')}.`,
      );
    }
    const from: Marks = decodeCursor(cursor, Cursor) ?? {};
    const begins: OutputOf<typeof ROUTES.listEvents>['begins'] = [];
    for (const log of LOGS.filter((name) => name in wanted && !from[name])) {
      const { archivedThrough, ...mark } = await this.bus.call(seekLogOf(log), { time: since });
      from[log] = mark;
      if (archivedThrough)
        begins.push({ log, position: mark.position + 1, after: archivedThrough });
    }
    const { events, marks, more } = await readTogether(
      (log, request) => this.bus.call(readLogOf(log), request),
      wanted,
      from,
    );
    return {
      items: events.map((event) => cloudEventOf(event.log, event)),
      next_cursor: encodeCursor({ ...from, ...marks }),
      more,
      ...(begins.length > 0 && { begins }),
    };
  }
}
