import { CALL_ACTION, coreRecordIdOf, decisionReceiptOf } from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import { EvaluateAuthority, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { Proofs, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { v4 as uuid } from 'uuid';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import { endOf, evaluate, type Stored, withoutDelegators } from './evaluate.ts';
import { partyOf } from '../standings/party-sql.ts';

type Asked = RequestOf<typeof EvaluateAuthority>;

/** Answers from the tables that the gate reads, so the two cannot disagree. Nothing is stored. */
@Controller()
export class EvaluationsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly proofs: Proofs,
  ) {}

  @Handles(EvaluateAuthority)
  async evaluate(asked: Asked): Promise<ReplyOf<typeof EvaluateAuthority>> {
    const { HANDFAST_PUBLIC_URL: issuer } = this.settings;
    const time = new Date().toISOString();
    const stored = await this.read(asked, time);
    const whole = evaluate(stored, asked.request, time);
    const answer = asked.isOperator ? whole : withoutDelegators(stored, whole);
    const receipt = decisionReceiptOf(answer, {
      id: `urn:uuid:${uuid()}`,
      issuer,
      subject: stored.agent?.agentId ?? asked.request.agent,
      time,
      request: asked.sent,
      statusRecords: [stored.agent, stored.call?.callee].flatMap((one) =>
        one ? coreRecordIdOf(one.agentId) : [],
      ),
      evidence: asked.snapshots.map((digest) => `${issuer}/snapshots/${digest}`),
      notAfter: endOf(stored, whole),
    });
    return { ...answer, decision_receipt: await this.proofs.sign(receipt) };
  }

  /** One statement, and so one moment's state. */
  private async read({ request, agentId, calleeId }: Asked, time: string): Promise<Stored> {
    const { principal, action } = request;
    const { rows } = await sql<Stored>`
      select ${partyOf('caller')} as agent, array(
        select chain_of(path) from grants
        where agent_id = caller.agent_id and terms -> 'subject' ->> 'principal' = ${principal}
        order by dormant, position desc limit 512
      ) as chains, (
        select json_build_object(
          'callee', ${partyOf('callee')}, 'snapshot', callee.snapshot,
          'requiredExtensions', coalesce(callee.required_extensions, '{}'),
          'connection', (
            select json_build_object('id', id, 'expires', terms ->> 'expires') from connections
            where subject = callee.did and audience = caller.did and status = 'active'
              and terms ->> 'issuer' = ${principal} and (terms ->> 'expires')::timestamptz > ${time}
            order by position desc limit 1
          )
        )
        from registrations as callee where callee.agent_id = ${action === CALL_ACTION ? calleeId : null}
      ) as call
      from registrations as caller where caller.agent_id = ${agentId}`.execute(this.db);
    return rows[0] ?? { agent: null, chains: [] };
  }
}
