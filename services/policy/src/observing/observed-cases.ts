import { batchedLookup } from '@handfast/batch';
import { Bus } from '@handfast/bus';
import {
  type Access,
  type Client,
  FindHostedAgent,
  type Observed,
  OBSERVED_PREFIX,
} from '@handfast/contracts';
import { ANONYMOUS, isWaived, lacksCredential, type Observing } from '@handfast/decision';
import { sha256 } from '@handfast/evidence';
import { isWithin, parseAllowList } from '@handfast/outbound';
import { Injectable } from '@nestjs/common';
import { Kysely, type SelectQueryBuilder } from 'kysely';
import { LRUCache } from 'lru-cache';
import { frozenAmong } from '../connections/freezes.ts';
import type { Case } from '../standings/case.ts';
import { NO_MEMBERSHIP, Standings } from '../standings/standings.ts';
import type { ObservingTables } from './tables.ts';

const MINUTE_MS = 60_000;

export function inForce(
  db: Kysely<ObservingTables>,
): SelectQueryBuilder<ObservingTables, 'observed_agents', Observed> {
  return db
    .selectFrom('observed_agents')
    .select(['agent', 'until', 'sources as from', 'per_minute as perMinute'])
    .where('until', '>', new Date().toISOString());
}

export const observedAccessOf = (caller: string, callee: string): Access => ({
  connectionId: OBSERVED_PREFIX + sha256(`${caller} ${callee}`).slice(0, 24),
  caller,
  callee,
});

function sourceOf({ address, unnamedProxy }: Client, { from }: Observed): Observing['source'] {
  if (unnamedProxy) return 'unnamed_proxy';
  return address && isWithin(address, parseAllowList(from.join()) ?? []) ? 'named' : 'other';
}

/** Gathers the inputs of calls to observed agents. Only one that would be refused comes here. */
@Injectable()
export class ObservedCases {
  private readonly lookup = batchedLookup(
    (agents) => inForce(this.db).where('agent', 'in', agents).execute(),
    ({ agent }) => agent,
  );

  private readonly freezes = batchedLookup(
    (dids) => frozenAmong(this.db, dids),
    (did) => did,
  );

  /** By agent and address, which no table may hold. So each replica counts for itself. */
  private readonly minutes = new LRUCache<string, { used: number }>({
    max: 100_000,
    ttl: MINUTE_MS,
  });

  constructor(
    private readonly db: Kysely<ObservingTables>,
    private readonly standings: Standings,
    private readonly bus: Bus,
  ) {}

  async of(agent: string): Promise<Observed | undefined> {
    return (await this.lookup(agent))[0];
  }

  /** Gives the case access, if what it lacks is overlooked. Work under way has passed once. */
  async widen(refused: Case, client: Client | 'under way'): Promise<void> {
    const { inputs, sender } = refused;
    const callee = inputs.callee.did;
    const did = inputs.token.check === 'unpaired' ? sender?.caller : undefined;
    const observed = (did ?? lacksCredential(inputs)) && (await this.of(callee));
    if (!observed) return;
    // A freeze works by suspending connections, and these calls have none.
    const frozen = await Promise.all(
      (did ? [callee, did] : [callee]).map((one) => this.freezes(one)),
    );
    if (frozen.flat().length > 0) return;

    const access = observedAccessOf(did ?? ANONYMOUS, callee);
    const observing: Observing = {
      until: observed.until,
      id: access.connectionId,
      calleeOwner: '',
    };
    const { caller, membership } = did ? await this.standings.callerOf(did) : {};
    if (caller) observing.caller = caller;
    else observing.source = client === 'under way' ? 'named' : sourceOf(client, observed);
    inputs.observing = observing;
    if (!isWaived(inputs)) return;

    inputs.membership = membership ?? NO_MEMBERSHIP;
    // The owner is recorded even where no rule reads it, since a draft that is tried later may.
    const [{ guardrails }, { agent }] = await Promise.all([
      this.standings.read(callee),
      client === 'under way' ? { agent: null } : this.bus.call(FindHostedAgent, { did: callee }),
    ]);
    observing.calleeOwner = agent?.owner.did ?? '';
    if (guardrails) inputs.guardrails = guardrails;
    if (!did) observing.rate = { max: observed.perMinute, used: 0 };
    refused.rules = await this.standings.observedRulesOf(inputs, observing);
    refused.access = access;
  }

  /** Counts a message that has no credential against its address. */
  count({ inputs, client }: Case): void {
    const rate = inputs.observing?.rate;
    if (!rate) return;
    const key = `${inputs.callee.did} ${client?.address}`;
    const minute = this.minutes.get(key) ?? { used: 0 };
    if (minute.used === 0) this.minutes.set(key, minute);
    rate.used = minute.used;
    minute.used += 1;
  }
}
