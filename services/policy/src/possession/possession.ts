import { DPOP_WINDOW_MS, ENVELOPE_WINDOW_MS, keysFor, toMultibase } from '@handfast/arp';
import { batched } from '@handfast/batch';
import { Bus } from '@handfast/bus';
import { type Access, type Proof, ResolveDid } from '@handfast/contracts';
import type { ProofFacts } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { Background } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Case } from '../standings/case.ts';
import type { Tables } from '../migrations.ts';
import { isStandIn } from '../connections/peer-dids.ts';

interface Use {
  digest: string;
  request: string;
  seconds: number;
}

/** A proof is in date for a window on either side of its time. The third allows for our own clocks. */
const WINDOWS_KEPT = 3;

/** What ingress cannot tell of a proof by itself: whose key made it, and whether it is new. */
@Injectable()
export class Possession {
  /** Gives the request that used each proof first. One request may be checked more than once. */
  private readonly spend = batched(async (uses: Use[]) => {
    const { rows } = await sql<Pick<Use, 'digest' | 'request'>>`
      insert into spent_proofs
      select distinct on (digest) digest, request, now() + make_interval(secs => seconds)
      from json_to_recordset(${JSON.stringify(uses)}) as (digest text, request uuid, seconds int)
      order by digest
      on conflict (digest) do update set request = spent_proofs.request
      returning digest, request`.execute(this.db);
    const first = new Map(rows.map(({ digest, request }) => [digest, request]));
    return uses.map(({ digest }) => first.get(digest));
  });

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
    background: Background,
  ) {
    background.repeat('forget proofs', { everyMs: 30_000 }, async () => {
      await sql`delete from spent_proofs where expires_at < now()`.execute(db);
    });
  }

  /** Adds to a case what was shown beside the token, or that the terms want more. */
  async weigh(given: Case, proof: Proof | undefined): Promise<Case> {
    const { inputs, access } = given;
    const { token } = inputs;
    if (proof && 'fault' in proof) inputs.proof = { method: proof.method, check: proof.fault };
    // A connection that is not active refuses whoever asks, even if the caller's host is down.
    else if (access && token.check === 'genuine' && token.status === 'active')
      inputs.proof = proof
        ? await this.check(proof, access.caller)
        : { method: 'dpop', check: 'missing' };
    if (proof?.method === 'agent_key' && access && (await this.isForPartner(access)))
      inputs.outbound = true;
    return given;
  }

  private async isForPartner({ connectionId, callee }: Access): Promise<boolean> {
    const found = await this.db
      .selectFrom('connections')
      .select('partner')
      .where('id', '=', connectionId)
      .executeTakeFirst();
    return found?.partner === callee && !isStandIn(callee);
  }

  private async check(proof: Extract<Proof, { key: string }>, caller: string): Promise<ProofFacts> {
    const { method, key } = proof;
    if (method === 'agent_key') return { method, key, check: 'valid' };
    if (method === 'dpop' && !(await this.isKeyOf(caller, key)))
      return { method, key, check: 'other_key' };
    const windowMs = method === 'dpop' ? DPOP_WINDOW_MS : ENVELOPE_WINDOW_MS;
    const first = await this.spend({
      digest: sha256(`${method} ${key} ${proof.nonce}`),
      request: proof.request,
      seconds: (WINDOWS_KEPT * windowMs) / 1000,
    });
    return { method, key, check: first === proof.request ? 'valid' : 'replayed' };
  }

  private async isKeyOf(did: string, key: string, fresh = false): Promise<boolean> {
    const { document, failure } = await this.bus.call(ResolveDid, { did, fresh });
    if (failure?.retryable) throw new HandfastError('unavailable', failure.message);
    if (!document) return false;
    const keys = [...keysFor(document, 'authentication').values()].map(toMultibase);
    return keys.includes(key) || (!fresh && this.isKeyOf(did, key, true));
  }
}
