import {
  documentOf,
  EndReason,
  ownerIn,
  type RevocationList,
  type SignedLeakNotice,
  type SignedNotice,
  type Verdict,
  verifyStatement,
} from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import { awaitLapseOfAllows, Background, LOGGER, type Logger, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { type Connection, connectionNotFound, replaced } from '../connections/connection.ts';
import { Connections, PARTNER } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { isPartnersGrant } from '../connections/signatories.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import type { Settings } from '../settings.ts';
import { PartnerKeys } from './partner-keys.ts';
import { PartyFinder } from './party-finder.ts';

const POLLS_AT_ONCE = 16;

/** Applies what partners say of their side: in a notice, or in the list that we poll. */
@Injectable()
export class PartnerRevocations implements OnModuleInit {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly parties: PartyFinder,
    private readonly keys: PartnerKeys,
    private readonly db: Kysely<ConnectionTables>,
    private readonly background: Background,
  ) {}

  onModuleInit(): void {
    if (this.settings.HANDFAST_REVOCATION_POLL === 0) return;
    const everyMs = Math.min(this.settings.HANDFAST_REVOCATION_POLL, 5_000);
    this.background.repeat('poll revocations', { everyMs }, async () => {
      const partners = await this.claim();
      if (!partners) return 'idle';
      const polls = partners.map((partner) =>
        Promise.all([this.poll(partner), this.keys.check(partner)]).catch((error: unknown) =>
          this.logger.warn(
            { partner, err: error },
            "A partner's revocations or key could not be read.",
          ),
        ),
      );
      await Promise.race([Promise.all(polls), this.background.drainOver]);
      return partners.length === POLLS_AT_ONCE;
    });
  }

  /** Returns once the notice is in force, so that its acknowledgement means that calls have stopped. */
  async hear(agent: string, notice: SignedNotice): Promise<void> {
    const connectionId = (await this.connectionMeantBy(agent, notice)).terms.connection_id;
    if (connectionId === notice.connection_id)
      await this.connections.change(PARTNER, { type: 'hear', connectionId, notice });
    // Notices are numbered for each connection, and only a revocation needs no number.
    else if (notice.state !== 'revoked') throw replaced(notice.connection_id, connectionId);
    else await this.lines.change(PARTNER, connectionId, { type: 'hear', notice });
    if (notice.state !== 'active') await awaitLapseOfAllows();
  }

  /**
   * Throws unless the partner has signed the notice. A caller who names a replaced connection means
   * its line, where its bearer may still have an overlap.
   */
  async connectionMeantBy(
    agent: string,
    notice: SignedNotice | SignedLeakNotice,
  ): Promise<Connection> {
    const { connection_id: connectionId, from, to } = notice;
    const named = await this.connections.find(connectionId);
    const isOurs =
      to === agent && to !== from && [named?.terms.subject, named?.terms.audience].includes(to);
    if (named?.kind !== 'remote' || named.partner !== from || !isOurs)
      throw connectionNotFound(connectionId);
    const meant =
      named.successor && !isPartnersGrant(named) ? await this.lines.newestOf(connectionId) : named;
    const verdict = await this.verify(notice, from, meant);
    if (verdict.ok) return meant;
    throw new HandfastError('not_permitted', `The notice is refused. ${verdict.reason}`);
  }

  private async poll(partner: string): Promise<void> {
    const list = await (await this.parties.hostOf(partner)).revocations();
    if (!list) throw new HandfastError('upstream_invalid', 'It serves no revocation list.');
    const listed = new Map(
      list.revocations
        .filter(({ type }) => type === 'connection')
        .map((entry) => [entry.id, entry]),
    );
    const open = await this.db
      .selectFrom('connections')
      .select('id')
      .where('kind', '=', 'remote')
      .where('status', '<>', 'revoked')
      .where('partner', '=', partner)
      .execute();
    for (const { id: connectionId } of open.filter(({ id }) => listed.has(id))) {
      // The reference ARP's hosts serve the list unsigned. It comes from where the DID's keys come
      // from, and can only take access away, so only a signature that is there and wrong discredits
      // it.
      const verdict =
        list.signature &&
        (await this.verify(list, partner, await this.connections.get(connectionId)));
      if (verdict?.ok === false) throw new HandfastError('upstream_invalid', verdict.reason);
      const reason = EndReason.safeParse(listed.get(connectionId)?.reason).data;
      await this.connections.change(PARTNER, {
        type: 'hear',
        connectionId,
        notice: { state: 'revoked', reason },
      });
    }
  }

  /** The partner speaks through the owner that signed the terms, or through its agent's key. */
  private async verify(
    statement: SignedNotice | SignedLeakNotice | RevocationList,
    partner: string,
    { terms, countersigner, rekeyed }: Connection,
  ): Promise<Verdict> {
    const { resolveDid, resolveAfresh } = this.parties;
    // A key that has been replaced may be in a thief's hands.
    const signatory = rekeyed?.seen ?? (partner === terms.subject ? terms.issuer : countersigner);
    const owner = signatory ?? ownerIn(await documentOf(partner, resolveDid)) ?? partner;
    const verdict = await verifyStatement(statement, [owner, partner], resolveDid);
    return verdict.ok ? verdict : verifyStatement(statement, [owner, partner], resolveAfresh);
  }

  /** The partners that are due, or null if there is no partner at all. */
  private async claim(): Promise<string[] | null> {
    const { rows } = await sql<{ partners: string[] }>`
      with partners as (
        select distinct partner from connections
        where kind = 'remote' and status <> 'revoked' and status <> 'proposed' and expires_at > now()
          and partner like 'did:web:%'
      ), claimed as (
        insert into revocation_polls as polled (partner, due_at)
        select partner, now() + interval '1 millisecond' * ${this.settings.HANDFAST_REVOCATION_POLL}
        from partners left join revocation_polls using (partner)
        where due_at is null or due_at <= now()
        order by partner limit ${POLLS_AT_ONCE}
        on conflict (partner) do update set due_at = excluded.due_at where polled.due_at <= now()
        returning partner
      )
      select array(select partner from claimed) as partners
      where exists (select from partners)`.execute(this.db);
    return rows[0]?.partners ?? null;
  }
}
