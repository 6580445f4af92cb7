import { Bus, Handles } from '@handfast/bus';
import {
  AwaitErasures,
  GetHeld,
  type Held,
  type LegalHold,
  ListLegalHolds,
  type Page,
  PlaceLegalHold,
  type PolicyEvent,
  ReleaseLegalHold,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog, newId, pauseRemoval } from '@handfast/event-log';
import { decodeCursor, Halt, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import { covers, holdDecider, holdStreamOf, type HoldTables, readHeld } from './legal-holds.ts';

@Controller()
export class LegalHoldsController {
  constructor(
    private readonly db: Kysely<HoldTables>,
    private readonly log: EventLog<PolicyEvent>,
    private readonly halt: Halt,
    private readonly bus: Bus,
  ) {}

  @Handles(PlaceLegalHold)
  async place({ actor, ...hold }: RequestOf<typeof PlaceLegalHold>): Promise<LegalHold> {
    const command = { type: 'Place', id: newId(), ...hold } as const;
    const placed = await this.log.execute(holdStreamOf(command.id), holdDecider, command, {
      actor,
    });
    await pauseRemoval(this.db);
    await this.bus.call(AwaitErasures, {}).catch((cause: unknown) => {
      const message = `The hold ${placed.id} is in place, but the tasks service did not confirm it. An erasure that had begun may yet finish.`;
      throw new HandfastError('unavailable', message, { cause });
    });
    return placed;
  }

  @Handles(ReleaseLegalHold)
  release({ id, actor }: RequestOf<typeof ReleaseLegalHold>): Promise<LegalHold> {
    return this.log.execute(holdStreamOf(id), holdDecider, { type: 'Release' }, { actor });
  }

  @Handles(ListLegalHolds)
  async list({
    covering,
    cursor,
    limit,
  }: RequestOf<typeof ListLegalHolds>): Promise<Page<LegalHold>> {
    const rows = await this.db
      .selectFrom('legal_holds')
      .select(['position', 'id'])
      .where('position', '>', decodeCursor(cursor, z.int()) ?? 0)
      .$if(covering !== undefined, (query) => query.where(covers(covering)))
      .orderBy('position')
      .limit(limit + 1)
      .execute();
    const page = pageFrom(
      rows,
      limit,
      ({ position }) => position,
      ({ id }) => this.log.load(holdStreamOf(id), holdDecider),
    );
    return { ...page, items: (await Promise.all(page.items)).filter((hold) => hold !== null) };
  }

  @Handles(GetHeld)
  async held({ unattended }: RequestOf<typeof GetHeld>): Promise<Held> {
    if (unattended) await this.halt.assertLifted();
    return readHeld(this.db);
  }
}
