import { Bus, Handles } from '@handfast/bus';
import {
  EVENTS_OF,
  type LogName,
  mayHoldSecrets,
  type ReplyOf,
  rewrapLogOf,
  RewrapSecrets,
} from '@handfast/contracts';
import { EventLog, rewrapContent } from '@handfast/event-log';
import { Controller, type Type } from '@nestjs/common';
import { Kysely } from 'kysely';

/** Every log takes part in a rewrap, so no feature that keeps a secret has to. */
export function rewrapController(name: LogName): Type {
  const contract = rewrapLogOf(name);
  const types = Object.keys(EVENTS_OF[name]).filter((type) => mayHoldSecrets(name, type));

  @Controller()
  class RewrapController {
    constructor(
      private readonly db: Kysely<unknown>,
      private readonly log: EventLog,
      private readonly bus: Bus,
    ) {}

    @Handles(contract)
    async rewrap({ after }: { after: number }): Promise<ReplyOf<typeof contract>> {
      const head = await this.log.head();
      const rewrap = (sealed: string[]): Promise<string[]> =>
        this.bus.call(RewrapSecrets, { sealed });
      return { head, ...(await rewrapContent(this.db, { after, head, types, rewrap })) };
    }
  }
  return RewrapController;
}
