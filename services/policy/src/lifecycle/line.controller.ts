import { Handles } from '@handfast/bus';
import { GetLine, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { AdminHolds } from '../connections/admin-holds.ts';
import type { Connection } from '../connections/connection.ts';
import { Connections } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { isPartnersGrant } from '../connections/signatories.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { Inbox } from '../pairing/inbox.ts';

type Line = ReplyOf<typeof GetLine>;

const MAX_WAITING = 10;

@Controller()
export class LineController {
  constructor(
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly holds: AdminHolds,
    private readonly inbox: Inbox,
    private readonly db: Kysely<ConnectionTables>,
  ) {}

  @Handles(GetLine)
  async get({ connectionId }: RequestOf<typeof GetLine>): Promise<Line> {
    const current = await this.currentOf(await this.connections.get(connectionId));
    const { connection_id: id, subject, audience } = current.terms;
    const stop = await this.db
      .selectFrom('connections')
      .select('id')
      .where((eb) => eb.and({ id, status: 'revoked', stops_pair: true }))
      .where(sql<boolean>`exists (select from agreement_between(${audience}, ${subject}))`)
      .executeTakeFirst();
    return {
      current: id,
      waiting:
        current.status === 'revoked' ? [] : (await this.waitingOn(current)).slice(0, MAX_WAITING),
      stopsAgreements: stop !== undefined,
      isStoppedByAdmin: stop !== undefined && (await this.holds.isStoppedByAdmin(current)),
    };
  }

  /** While two are live, the older is the one that the callee's gateway is known to have. */
  private async currentOf(named: Connection): Promise<Connection> {
    const member = ((await this.offeredFor(named)) ?? named).terms.connection_id;
    const oldest = (await this.lines.liveIdsOf(member)).at(-1);
    return oldest ? this.connections.get(oldest) : this.lines.newestOf(member);
  }

  /** An offer is in no line yet. One that was declined unread may claim to renew anything. */
  private async offeredFor({ terms, countersigner }: Connection): Promise<Connection | null> {
    const { replaces, subject, audience } = terms;
    const old = replaces && !countersigner ? await this.connections.find(replaces) : null;
    return old?.terms.subject === subject && old.terms.audience === audience ? old : null;
  }

  private async waitingOn(current: Connection): Promise<Line['waiting']> {
    const {
      terms: { connection_id: id, subject, audience },
      holds,
    } = current;
    const begun = await this.db
      .selectFrom('connections')
      .select(['id', 'status'])
      .where((eb) => eb.and({ audience, subject }))
      .where('status', '<>', 'revoked')
      .where('expires_at', '>', new Date())
      .where(sql`terms ->> 'replaces'`, '=', id)
      .orderBy('position', 'desc')
      .limit(MAX_WAITING)
      .execute();
    const offered = isPartnersGrant(current) ? await this.inbox.renewalsOf(current.terms) : [];
    const unanswered = holds.includes('owner') ? 'resumption' : 'acceptance';
    const answered = holds.includes('partner') ? 'resumption' : 'confirmation';
    return [
      ...offered.map((offer) => ({ ...offer, awaits: unanswered }) as const),
      ...begun.map(
        ({ id: connectionId, status }) =>
          ({
            connectionId,
            awaits: status === 'proposed' ? unanswered : answered,
            invitation: null,
          }) as const,
      ),
    ];
  }
}
