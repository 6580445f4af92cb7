import type { OwnerKey, Resigned } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { awaitLapseOfAllows } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { Connections } from '../connections/connections.ts';
import { isInLine } from '../connections/lines.ts';
import { lifetimeOf } from '../connections/schedule.ts';
import { isPartnersGrant, unconfirmedKeyOf } from '../connections/signatories.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { hasPartnerHost } from '../connections/view.ts';
import { Inbox } from '../pairing/inbox.ts';
import { deliveryOf } from '../partners/courier.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { Renewals } from '../renewal/renewals.ts';

export interface Rotated extends Pick<OwnerKey, 'did' | 'fingerprint' | 'agents'> {
  compromised: boolean;
  actor: string;
}

const AT_ONCE = 8;

async function mapSome<Item, Result>(
  items: Item[],
  map: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const entries = items.entries();
  const work = async (): Promise<void> => {
    for (const [index, item] of entries) results[index] = await map(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return results;
}

/**
 * Deals with whatever an owner's earlier keys have signed. What is left to do follows from the
 * connections themselves, so a run that is cut off can be made again.
 */
@Injectable()
export class Resigning {
  constructor(
    private readonly connections: Connections,
    private readonly renewals: Renewals,
    private readonly parties: PartyFinder,
    private readonly inbox: Inbox,
    private readonly db: Kysely<ConnectionTables>,
  ) {}

  /** It looks again until nothing is new, since a renewal may have been signed just before the change. */
  async run(rotated: Rotated): Promise<Resigned[]> {
    const [seen, results] = [new Set<string>(), [] as Resigned[]];
    for (;;) {
      const due = (await this.signedByEarlierKeys(rotated)).filter((id) => !seen.has(id));
      if (due.length === 0) break;
      for (const id of due) seen.add(id);
      results.push(...(await mapSome(due, (id) => this.settle(id, rotated))).flat());
    }
    // Partners come last, so that one who is slow keeps no stolen bearer alive here.
    if (rotated.compromised) await awaitLapseOfAllows();
    return mapSome(results, (result) => this.tell(result, rotated));
  }

  private async signedByEarlierKeys({ did, agents, compromised }: Rotated): Promise<string[]> {
    const isStale = sql`(
      (subject = any(${agents}) and terms ->> 'issuer' <> ${did})
      or (audience = any(${agents}) and countersigner <> ${did})
    )`;
    // A renewal since the change has the new key, but may have left the stolen key's bearer an overlap.
    const line = sql`coalesce(old.line, old.id)`;
    const inOverlap = sql`
      select ${line} from connections as old
      where ${compromised} and kind <> 'local' and overlap::timestamptz > now() and ${isStale}
        and not exists (
          select from connections as later where ${isInLine('later', line)}
            and later.position >= old.position and later.retired::timestamptz <= now()
        )`;
    const { rows } = await sql<{ id: string }>`
      select id from connections
      where status <> 'revoked' and expires_at > now() and (${compromised} or status <> 'proposed')
        and (${isStale} or line in (${inOverlap}))
      order by position`.execute(this.db);
    return rows.map(({ id }) => id);
  }

  private async settle(connectionId: string, rotated: Rotated): Promise<Resigned[]> {
    const { did, compromised, actor } = rotated;
    const old = await this.connections.get(connectionId);
    // The other direction of an amended connection is signed by the partner alone.
    if (old.status === 'revoked' || (old.kind === 'local' && old.twin)) return [];
    if (old.status === 'proposed') {
      await this.connections.execute(actor, { type: 'revoke', connectionId });
      await this.inbox.settle({ connection_id: connectionId }, { status: 'dismissed' });
      return [{ connectionId, outcome: 'withdrawn' }];
    }
    if (isPartnersGrant(old)) return [{ connectionId, outcome: 'requested' }];
    const offer = old.pending ? await this.connections.get(old.pending) : undefined;
    const isOnOffer = offer?.status === 'proposed' && offer.terms.issuer === did;
    try {
      if (compromised && old.kind !== 'local')
        await this.connections.execute(actor, { type: 'retire', connectionId });
      if (unconfirmedKeyOf(old))
        throw new HandfastError(
          'not_permitted',
          "The partner's own new key has not been confirmed.",
        );
      const next = isOnOffer
        ? offer
        : await this.renewals.signAgain(old, {
            actor,
            expires: old.terms.expires,
            overlapSeconds: compromised ? 0 : lifetimeOf(old),
            keepsSuspension: true,
          });
      const outcome = old.kind === 'remote' ? 'offered' : 'renewed';
      return [{ connectionId, outcome, successor: next.terms.connection_id }];
    } catch (error) {
      if (!(error instanceof HandfastError) || ['unavailable', 'internal'].includes(error.code))
        throw error;
      // Someone else has renewed or ended it meanwhile.
      if ((await this.connections.get(connectionId)).status === 'revoked') return [];
      return [{ connectionId, outcome: 'left', problem: error.message }];
    }
  }

  /** An offer that fails is tried again, and a partner that misses a request finds out when it polls. */
  private async tell(result: Resigned, { fingerprint }: Rotated): Promise<Resigned> {
    const { connectionId, outcome, successor = connectionId } = result;
    if (outcome !== 'offered' && outcome !== 'requested') return result;
    const connection = await this.connections.get(successor);
    if (!hasPartnerHost(connection))
      return {
        ...result,
        problem: 'The partner has no gateway. Give it an invitation from `handfast pair renew`.',
      };
    const { subject, audience: from } = connection.terms;
    const note = `Our owner has a new key, ${fingerprint}. Compare that by another route, and renew ${connectionId}.`;
    const request = {
      type: 'request',
      from,
      scopes: [] as string[],
      note,
      hasNewOwnerKey: true,
    } as const;
    const { problem } = await (outcome === 'offered'
      ? this.renewals.send(connection)
      : deliveryOf(this.parties.hostOf(subject).then((host) => host.post(request))));
    const isAccepted =
      outcome === 'offered' && (await this.connections.get(successor)).countersigner;
    return isAccepted ? { ...result, outcome: 'renewed' } : { ...result, problem };
  }
}
