import { Handles } from '@handfast/bus';
import { type BusService, rebuildOf, type RebuiltTable } from '@handfast/contracts';
import { rebuild, type Replay } from '@handfast/event-log';
import { Controller, type Type } from '@nestjs/common';
import { Kysely } from 'kysely';

/** Whatever keeps projections says here how to make them again. */
export class Rebuilds {
  readonly replays: (() => Replay)[] = [];
}

export function rebuildController(name: BusService): Type {
  @Controller()
  class RebuildController {
    constructor(
      private readonly db: Kysely<unknown>,
      private readonly rebuilds: Rebuilds,
    ) {}

    @Handles(rebuildOf(name))
    async rebuild(options: { check: boolean }): Promise<RebuiltTable[]> {
      const tables: RebuiltTable[] = [];
      for (const replay of this.rebuilds.replays.map((begin) => begin())) {
        if (replay.tables.length > 0) tables.push(...(await rebuild(this.db, replay, options)));
      }
      return tables;
    }
  }
  return RebuildController;
}
