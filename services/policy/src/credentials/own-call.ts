import type { Access, Credentials } from '@handfast/contracts';
import type { ProofFacts } from '@handfast/decision';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { isStandIn } from '../connections/peer-dids.ts';
import type { Tables } from '../migrations.ts';
import type { Claim, CredentialKind, ProofBy } from './credential-kind.ts';

type Own = ProofBy<'agent_key' | 'workload'>;

/** A hosted agent's own call, whose API key or workload token has been checked. */
@Injectable()
export class OwnCallCredential implements CredentialKind<Own> {
  constructor(private readonly db: Kysely<Tables>) {}

  claimOf({ callee }: Credentials, { connectionId, caller, key }: Own): Claim {
    return connectionId
      ? { access: { connectionId, caller, callee } }
      : { pair: { caller, actor: key } };
  }

  async check({ method, key }: Own): Promise<ProofFacts> {
    return { method, key, check: 'valid' };
  }

  async isOutbound({ connectionId, callee }: Access): Promise<boolean> {
    const found = await this.db
      .selectFrom('connections')
      .select('partner')
      .where('id', '=', connectionId)
      .executeTakeFirst();
    return found?.partner === callee && !isStandIn(callee);
  }
}
