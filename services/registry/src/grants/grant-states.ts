import { didWebOf } from '@handfast/arp';
import { domainOf, type GrantState, type Link, stateOfChain } from '@handfast/arpa';
import { isAmong, ownUrlsOf, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';

/** How grants stand now, which also rests on the grants above them, their holders and domains. */
@Injectable()
export class GrantStates {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
  ) {}

  /** Our own principals need no recognition. */
  domainOf(principal: string): string | undefined {
    const isOurs = ownUrlsOf(this.settings).some((own) =>
      `${principal}:`.startsWith(`${didWebOf(own)}:`),
    );
    return isOurs ? undefined : domainOf(principal);
  }

  /** Gives a function that answers for any of these grants. */
  async of(grants: { path: string[] }[]): Promise<(grant: { path: string[] }) => GrantState> {
    const links = await this.linksOf(grants.flatMap(({ path }) => path));
    const now = new Date().toISOString();
    return ({ path }) =>
      stateOfChain(
        path.flatMap((id) => links.get(id) ?? []),
        now,
      );
  }

  private async linksOf(ids: string[]): Promise<Map<string, Link>> {
    const found = await this.db
      .selectFrom('grants')
      .innerJoin('agents', 'agents.agent_id', 'grants.agent_id')
      .select(['id', 'terms', 'principal', 'domain', 'grants.status', 'agents.status as holder'])
      .where(isAmong('id', ids))
      .execute();
    const rows = found.map((row) => ({
      ...row,
      domains: [row.domain, this.domainOf(row.principal)].flatMap((domain) => domain ?? []),
    }));
    const latest = await this.db
      .selectFrom('recognitions')
      .distinctOn('domain')
      .select(['domain', 'state'])
      .where(
        isAmong(
          'domain',
          rows.flatMap(({ domains }) => domains),
        ),
      )
      .orderBy('domain')
      .orderBy('position', 'desc')
      .execute();
    return new Map(
      rows.map(({ id, terms, status, holder, domains }) => {
        const recognitions = latest.flatMap(({ domain, state }) =>
          domains.includes(domain) ? state : [],
        );
        return [id, { ...terms, status, holder, recognitions }];
      }),
    );
  }
}
