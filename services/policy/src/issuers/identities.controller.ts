import { isDeepStrictEqual } from 'node:util';
import { Handles } from '@handfast/bus';
import {
  AddIdentity,
  assertGivenTo,
  ListIdentities,
  type Page,
  type PolicyEvent,
  RemoveIdentity,
  type RequestOf,
  type WorkloadIdentity,
} from '@handfast/contracts';
import { overLimit } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { awaitLapseOfAllows, decodeCursor, isAmong, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import { identityDecider, streamOf } from './identity.ts';
import type { IssuerTables } from './issuers.projection.ts';
import { Issuers } from './issuers.ts';
import { Withdrawals } from './withdrawals.ts';

const MAX_IDENTITIES = 100;

@Controller()
export class IdentitiesController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<IssuerTables>,
    private readonly issuers: Issuers,
    private readonly withdrawals: Withdrawals,
  ) {}

  @Handles(AddIdentity)
  async add({ actor, ...identity }: RequestOf<typeof AddIdentity>): Promise<WorkloadIdentity> {
    const { agent, issuer, subject, asOwner } = identity;
    const [of, { items }] = await Promise.all([
      this.issuers.get(issuer),
      this.list({ agent, limit: MAX_IDENTITIES }),
    ]);
    const others = items.filter((one) => one.issuer !== issuer || one.subject !== subject);
    if (others.length >= MAX_IDENTITIES)
      throw overLimit(`The limit is ${MAX_IDENTITIES} identities for one agent.`, {
        limit: MAX_IDENTITIES,
      });
    const command = { type: 'add', of, ...identity } as const;
    const added = await this.log.execute(streamOf(of, subject), identityDecider, command, {
      actor,
    });
    if (!asOwner || !added.asOwner) return added;
    // The issuer may have been narrowed meanwhile, by a request that did not yet see this identity.
    const now = await this.issuers.get(issuer);
    if (!isDeepStrictEqual(now.terms.owners, of.terms.owners))
      await this.withdrawals.along(() => Promise.resolve(now), actor);
    assertGivenTo(asOwner, now.terms, subject);
    return added;
  }

  @Handles(RemoveIdentity)
  async remove({ actor, ...named }: RequestOf<typeof RemoveIdentity>): Promise<WorkloadIdentity> {
    const of = await this.issuers.get(named.issuer);
    const [stream, command] = [
      streamOf(of, named.subject),
      { type: 'remove', of, ...named } as const,
    ];
    const removed = await this.log.execute(stream, identityDecider, command, { actor });
    await awaitLapseOfAllows();
    return removed;
  }

  @Handles(ListIdentities)
  async list(filter: RequestOf<typeof ListIdentities>): Promise<Page<WorkloadIdentity>> {
    const { agent, among, issuer, cursor, limit } = filter;
    if (issuer) await this.issuers.get(issuer);
    const rows = await this.db
      .selectFrom('identities')
      // One that was added while its issuer was being removed never counted.
      .innerJoin('issuers', (join) =>
        join.onRef('name', '=', 'issuer').onRef('issuers.generation', '=', 'identities.generation'),
      )
      .select(['identities.position', 'issuer', 'subject', 'agent', 'agent_name as agentName'])
      .where('in_force', '=', true)
      .where(isAmong('agent', among))
      .where(isAmong('agent', agent ? [agent] : undefined))
      .where(isAmong('issuer', issuer ? [issuer] : undefined))
      .where('identities.position', '>', decodeCursor(cursor, z.int()) ?? 0)
      .orderBy('identities.position')
      .limit(limit + 1)
      .execute();
    return pageFrom(
      rows,
      limit,
      (row) => row.position,
      (row) => row,
    );
  }
}
