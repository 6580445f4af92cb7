import { documentOf, ownerIn, ownerStandingIn } from '@handfast/arp';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Connections, PARTNER } from '../connections/connections.ts';
import { trustedKeyOf } from '../connections/signatories.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { PartyFinder } from './party-finder.ts';

/** Notices when a partner's owner has another key than the one that signed. */
@Injectable()
export class PartnerKeys {
  constructor(
    private readonly connections: Connections,
    private readonly parties: PartyFinder,
    private readonly db: Kysely<ConnectionTables>,
  ) {}

  /**
   * Follows a change, or raises the alarm, on each connection with the partner. It goes by a
   * document that is fetched now. Says whether all of them trust its present key.
   */
  async check(partner: string): Promise<boolean> {
    const rows = await this.db
      .selectFrom('connections')
      .select(['id', 'terms', 'kind', 'partner', 'countersigner', 'rekeyed'])
      .where((eb) => eb.and({ kind: 'remote', partner }))
      .where('status', '<>', 'revoked')
      .where('countersigner', 'is not', null)
      .execute();
    if (rows.length === 0) return false;
    const document = await documentOf(partner, this.parties.resolveAfresh);
    const now = ownerIn(document);
    if (!document || !now) return false;

    let isTrusted = true;
    for (const row of rows) {
      const was: string = trustedKeyOf(row) ?? now;
      if (was === now && (row.rekeyed?.seen ?? now) === now) continue;
      const standing = ownerStandingIn(document, was);
      await this.connections.execute(PARTNER, {
        type: 'see-key',
        connectionId: row.id,
        was,
        now,
        standing,
      });
      isTrusted &&= standing === 'same' || standing === 'vouched';
    }
    return isTrusted;
  }
}
