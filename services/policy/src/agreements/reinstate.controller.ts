import { Handles } from '@handfast/bus';
import { type Connection, ReinstateConnection, type RequestOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { AdminHolds } from '../connections/admin-holds.ts';
import { Connections, type Step } from '../connections/connections.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { viewOf } from '../connections/view.ts';

@Controller()
export class ReinstateController {
  constructor(
    private readonly db: Kysely<ConnectionTables>,
    private readonly connections: Connections,
    private readonly holds: AdminHolds,
  ) {}

  /** Lifts every stop on the pair, or none. What was suspended is resumed; what was revoked stays so. */
  @Handles(ReinstateConnection)
  async reinstate({
    connectionId,
    actor,
  }: RequestOf<typeof ReinstateConnection>): Promise<Connection> {
    const { kind, terms } = await this.connections.get(connectionId);
    if (kind !== 'hosted') {
      const message = `${connectionId} is with an agent that is hosted elsewhere, which no agreement covers. Resume it, or pair again.`;
      throw new HandfastError('connection_state', message);
    }
    const stops = await this.db
      .selectFrom('connections')
      .select(['id', 'status'])
      .where((eb) => eb.and({ audience: terms.audience, subject: terms.subject, stops_pair: true }))
      .orderBy('position')
      .execute();
    const [first, ...others] = await Promise.all(
      stops.map(async ({ id, status }): Promise<Step> => {
        if (status === 'suspended') return this.holds.stepOf('resume', id, actor);
        await this.holds.assertMayReinstate(await this.connections.get(id), actor);
        return { type: 'reinstate', connectionId: id };
      }),
    );
    if (first) await this.connections.execute(actor, first, ...others);
    return viewOf(await this.connections.get(connectionId));
  }
}
