import { batchedLookup } from '@handfast/batch';
import { CedarEngine } from '@handfast/cedar';
import type { PolicyEvent } from '@handfast/contracts';
import {
  type ConnectionStatus,
  type DecisionInputs,
  type GuardrailRef,
  type Membership,
  observedRulesOf,
  type Observing,
  type Party,
  type Rules,
  rulesOf,
} from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { EventLog, PREPARED, textArray } from '@handfast/event-log';
import { lifetimeUnder } from '@handfast/obligations';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { membershipOf, partyOf } from './party-sql.ts';
import { streamOf } from '../connections/connection.ts';
import { Guardrails, guardrailsOf } from '../guardrails/guardrails.ts';
import type { Tables } from '../migrations.ts';

/** How a callee, and an accepted connection, stand at one moment. */
export interface Standing {
  callee: Party & { snapshot: string };
  guardrails: GuardrailRef[] | null;
  connection: {
    id: string;
    status: ConnectionStatus;
    termsDigest: string;
    tokenDigest: string;
    countersigner: string;
    caller: Party | null;
    membership: Membership | null;
    agreement: string | null;
    /** For an active one from an agreement: what, if anything, should take its place. */
    displaced: 'outdated' | 'by_explicit' | null;
    line: string | null;
    /** It has been replaced, or its bearer retired, so its line has more to say. */
    hasSequel: boolean;
  } | null;
}

/** `messageLifetime` is the seconds for which a decision under these terms may keep the message. */
export type KeptRules = Rules & { messageLifetime?: number };

/** That of a caller that is not hosted here. */
export const NO_MEMBERSHIP: Membership = { owner: '', labels: {} };

const MAX_CACHED_TERMS_LENGTH = 32 * 1024 * 1024;

/** What decisions read. Signed terms never change, and are cached. Status is never cached. */
@Injectable()
export class Standings {
  private readonly lookup = batchedLookup(
    (keys) => this.load(keys),
    ({ key }) => key,
  );

  private readonly callers = batchedLookup(
    async (dids) => {
      const { rows } = await sql<{ caller: Party; membership: Membership | null }>`
        select ${partyOf('caller')} as caller, ${membershipOf('caller.did')} as membership
        from registrations as caller where did = any(${dids})`.execute(this.db);
      return rows;
    },
    ({ caller }) => caller.did,
  );

  private readonly rules = new LRUCache<string, KeptRules>({
    maxSize: MAX_CACHED_TERMS_LENGTH,
    sizeCalculation: ({ terms }) => JSON.stringify(terms).length,
    ignoreFetchAbort: true,
    fetchMethod: async (id) => {
      const { id: connectionId, terms } = await this.db
        .selectFrom('connections')
        .select(['id', 'terms'])
        .where('terms_digest', '=', id)
        .executeTakeFirstOrThrow();
      const lifetime = lifetimeUnder(terms.obligations);
      const applies = lifetime !== undefined && (await this.erasesMessages(connectionId));
      return {
        ...rulesOf(this.engine, terms, id),
        messageLifetime: applies ? lifetime : undefined,
      };
    },
  });

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<PolicyEvent>,
    private readonly engine: CedarEngine,
    private readonly guardrails: Guardrails,
  ) {}

  async read(callee: string, connectionId = ''): Promise<Standing> {
    const standing = await this.find(callee, connectionId);
    if (!standing) throw notRegistered(callee);
    return standing;
  }

  /** With the connection on which a call that shows no token would be decided. */
  async between(caller: string, callee: string): Promise<Standing> {
    const [standing] = await this.lookup(`${callee} ${caller} `);
    if (!standing) throw notRegistered(callee);
    return standing;
  }

  async find(callee: string, connectionId = ''): Promise<Standing | undefined> {
    return (await this.lookup(`${callee}  ${connectionId}`))[0];
  }

  async rulesOf(termsDigest: string, named?: GuardrailRef[] | null): Promise<KeptRules> {
    const rules = await this.rules.forceFetch(termsDigest);
    return named ? { ...rules, guardrails: await this.guardrails.withSources(named) } : rules;
  }

  /** For a call that has no connection, and so no terms. */
  async observedRulesOf(
    { callee, guardrails }: DecisionInputs,
    observing: Observing,
  ): Promise<KeptRules> {
    const sources = guardrails && (await this.guardrails.withSources(guardrails));
    return observedRulesOf(this.engine, callee.did, observing, sources);
  }

  /** Those under which a recorded call was decided, as far as its record still tells. */
  async rulesBehind(
    { termsDigest, guardrails }: { termsDigest: string | null; guardrails?: GuardrailRef[] },
    inputs: DecisionInputs | undefined,
  ): Promise<KeptRules | undefined> {
    if (termsDigest !== null) return this.rulesOf(termsDigest, guardrails);
    return inputs?.observing && this.observedRulesOf(inputs, inputs.observing);
  }

  /** An agent as it stands when it calls, whether or not it has a connection. */
  async callerOf(did: string): Promise<{ caller: Party; membership: Membership | null }> {
    const [found] = await this.callers(did);
    if (!found) throw notRegistered(did);
    return found;
  }

  private async erasesMessages(connectionId: string): Promise<boolean> {
    const [proposed] = await this.log.read(streamOf(connectionId));
    return proposed?.type === 'ConnectionProposed' && proposed.data.erasesMessages === true;
  }

  /** A key is the callee, a caller and a connection's id, of which one or both are empty. */
  private async load(keys: string[]): Promise<(Standing & { key: string })[]> {
    const { rows } = await sql<Standing & { key: string }>`${PREPARED}
      select key, ${partyOf('callee')} as callee, ${guardrailsOf(sql`callee.did`)} as guardrails, (
        select json_build_object(
          'id', id, 'status', status, 'termsDigest', terms_digest, 'tokenDigest', token_digest,
          'line', line, 'hasSequel', successor is not null or retired is not null,
          'countersigner', countersigner, 'caller', (
            select ${partyOf('caller')} from registrations as caller
            where caller.did = case when subject = callee.did then audience else subject end
          ),
          'membership', ${membershipOf('audience')},
          'agreement', agreement, 'displaced', case
            when agreement is null or status <> 'active' then null
            when is_outdated(connections) then 'outdated'
            when split_part(key, ' ', 2) <> '' then null
            when connection_between(audience, subject) <> id then 'by_explicit' end
        )
        from connections where token_digest is not null and id = (
          select case when split_part(key, ' ', 2) = '' then split_part(key, ' ', 3)
            else connection_between(split_part(key, ' ', 2), callee.did) end
        )
      ) as connection
      from unnest(${textArray(keys)}) as key
      join registrations as callee on callee.did = split_part(key, ' ', 1)
      where callee.snapshot is not null`.execute(this.db);
    return rows;
  }
}

/** The registry's news of an agent is on its way. That is an outage, and no denial. */
export function notRegistered(did: string): HandfastError {
  return new HandfastError('unavailable', `The registry has not published ${did} yet.`);
}
