import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  CloseArchive,
  GetHeld,
  RemoveDecisions,
  RemoveRecords,
  RemoveTasks,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { decodeCursor, encodeCursor } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { Input, Serves } from '../admin/routing.ts';
import { deferErasures } from './deferral.ts';

/** Each takes only what the one before it has let go, whatever cursor it is given. */
const STAGES = [RemoveRecords, RemoveDecisions, RemoveTasks] as const;

const Cursor = z.object({ stage: z.literal([0, 1, 2]), after: z.int().min(0) });

@Controller()
export class ArchivesController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.closeArchive)
  async close(
    @Input() input: InputOf<typeof ROUTES.closeArchive>,
  ): Promise<OutputOf<typeof ROUTES.closeArchive>> {
    const deferral = input.inputs ? await deferErasures(this.bus, input.actor) : undefined;
    return this.bus.call(CloseArchive, input).finally(() => deferral?.leave());
  }

  @Serves(ROUTES.removeArchived)
  async remove(
    @Input() { cursor, actor }: InputOf<typeof ROUTES.removeArchived>,
  ): Promise<OutputOf<typeof ROUTES.removeArchived>> {
    const { stage, after } = decodeCursor(cursor, Cursor) ?? { stage: 0, after: 0 };
    if ((await this.bus.call(GetHeld, {})).everything)
      throw new HandfastError('legal_hold', 'A legal hold covers everything, so the rest stays.');
    const { removed, kept, next } = await this.bus.call(STAGES[stage], { after, actor });
    const place = next === null ? { stage: stage + 1, after: 0 } : { stage, after: next };
    return {
      records: stage === 0 ? removed : 0,
      events: stage === 0 ? 0 : removed,
      kept,
      next_cursor: place.stage < STAGES.length ? encodeCursor(place) : null,
    };
  }
}
