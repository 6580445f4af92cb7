import { batched } from '@handfast/batch';
import { lineOf, type PolicyEvent } from '@handfast/contracts';
import {
  actionOf,
  type Decision,
  type Gauge,
  gaugesOf,
  keyOfGauge,
  type Rules,
} from '@handfast/decision';
import { type Database, EventLog, isOutage, lockInTurn, textArray } from '@handfast/event-log';
import { dutiesOf, isConsent } from '@handfast/obligations';
import { Background } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { isInLine } from '../connections/lines.ts';
import type { Entry } from '../records/decision-records.ts';
import type { Case } from '../standings/case.ts';
import { accountOf, actionDigestOf, meteredIn } from '../records/accounts.ts';
import type { ObligationTables } from './tables.ts';
import { readUsage } from './usage.ts';
import { pruneUsage } from './usage-pruning.ts';

/** A call whose decision depends on the calls before it. */
interface Counted {
  call: Required<Pick<Case, 'inputs' | 'rules' | 'access'>> & Pick<Case, 'agreement'>;
  /** Decides on the call's inputs as they then are. It may be asked again after a rollback. */
  decide: () => Outcome;
}

/** Only an allow that repeats no earlier one has an entry, and spends. */
export interface Outcome {
  decision: Decision;
  entry?: Entry;
}

const needsConsent = ({ terms }: Rules): boolean =>
  dutiesOf(terms.obligations).gateway.some(isConsent);

const accountsOf = ({ access, agreement }: Counted['call']): string[] => [
  ...new Set(Object.values(meteredIn({ ...access, agreement }))),
];

const accountFor = ({ access, agreement }: Counted['call'], { per }: Gauge): string =>
  meteredIn({ ...access, agreement })[per ?? 'own'];

export const isCounted = (rules: Rules): boolean =>
  gaugesOf(rules).length > 0 || needsConsent(rules);

/**
 * Decides the calls that count against something. One transaction locks their connections, reads
 * the counts, and commits the allows with what they spend, so a limit is exact across replicas.
 */
@Injectable()
export class Quotas {
  readonly decide: (counted: Counted) => Promise<Outcome>;

  constructor(
    db: Kysely<ObligationTables>,
    private readonly log: EventLog<PolicyEvent>,
    background: Background,
  ) {
    background.repeat('prune usage', { everyMs: 3_600_000 }, () => pruneUsage(db));
    const commit = async (batch: Counted[]): Promise<Outcome[]> => {
      const outcomes = await db.transaction().execute((tx) => this.decideInTurn(tx, batch));
      log.announce();
      return outcomes;
    };
    this.decide = batched(commit, {
      name: 'quotas',
      maxItems: 128,
      isItemFault: (error) => !isOutage(error),
    });
  }

  private async decideInTurn(tx: Database, batch: Counted[]): Promise<Outcome[]> {
    // Every replica locks in the same order, so none deadlocks.
    const accounts = [...new Set(batch.flatMap(({ call }) => accountsOf(call)))].sort();
    await lockInTurn(tx, sql`array(select hashtextextended(unnest(${textArray(accounts)}), 0))`);

    const wanted = batch.flatMap(({ call }) =>
      gaugesOf(call.rules).map((gauge) => ({ ...gauge, account: accountFor(call, gauge) })),
    );
    const gauges = new Map(wanted.map((gauge) => [`${gauge.account} ${keyOfGauge(gauge)}`, gauge]));
    const counts = await readUsage(tx, [...gauges.values()]);
    const used = new Map([...gauges.keys()].map((key, index) => [key, counts[index] ?? 0]));
    const consents = await this.readConsents(tx, batch);

    // What the allows of this batch have added, by account.
    const added = new Map<string, number>();
    const addedTo = (account: string, meter: string): number =>
      added.get(`${account} ${meter}`) ?? 0;
    const outcomes = batch.map((counted) => {
      const { call } = counted;
      const { inputs, rules, access, agreement } = call;
      inputs.usage = Object.fromEntries(
        gaugesOf(rules).map((gauge) => {
          const [account, key] = [accountFor(call, gauge), keyOfGauge(gauge)];
          return [key, (used.get(`${account} ${key}`) ?? 0) + addedTo(account, gauge.meter)];
        }),
      );
      const consent = consents.get(counted);
      if (consent)
        inputs.consent = {
          ...consent,
          pending: consent.pending + addedTo(meteredIn({ ...access, agreement }).own, 'held'),
        };

      const outcome = counted.decide();
      if (!outcome.entry) return outcome;
      const { spent, held } = outcome.decision;
      for (const [meter, cost] of Object.entries({ ...spent, held: held ? 1 : 0 }))
        for (const account of accountsOf(call))
          added.set(`${account} ${meter}`, addedTo(account, meter) + cost);
      return outcome;
    });
    await this.log.begin(
      tx,
      outcomes.flatMap(({ entry }) => entry ?? []),
    );
    return outcomes;
  }

  private async readConsents(
    tx: Database,
    batch: Counted[],
  ): Promise<Map<Counted, { approvedAt: string | null; pending: number } | undefined>> {
    const asking = batch.filter(({ call }) => needsConsent(call.rules));
    if (asking.length === 0) return new Map();
    const digests = asking.map(({ call: { access, inputs } }) =>
      actionDigestOf(accountOf(access), inputs.call ? actionOf(inputs.call) : ''),
    );
    const { rows } = await sql<{ approvedAt: string | null; pending: number }>`
      select
        (select max(settled_at) from approvals where status = 'approved' and action_digest = asked.digest) as "approvedAt",
        (
          select count(*)::int from connections join approvals on connection_id = connections.id
          where approvals.status = 'pending' and ${isInLine('connections', sql`asked.id`)}
        ) as pending
      from unnest(${asking.map(({ call }) => lineOf(call.access))}::text[], ${digests}::text[])
        with ordinality as asked (id, digest, index)
      order by index`.execute(tx);
    return new Map(asking.map((counted, index) => [counted, rows[index]]));
  }
}
