import { Bus } from '@handfast/bus';
import {
  GATEWAY_KEY_CHANGED_SUBJECT,
  GetGatewayKey,
  isObserved,
  signAs,
} from '@handfast/contracts';
import {
  OBSERVED_STATEMENT_TYPE,
  STATEMENT_TYPE,
  type StatementClaims,
} from '@handfast/contracts/runtime';
import { signCompact } from '@handfast/signing';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Task } from '../tasks/task.ts';
import type { Hosted } from './runtimes.ts';

const LIFETIME_S = 120;
/** So that a runtime always gets one with a minute left. */
const REUSE_MS = 60_000;
/** Many servers refuse a header line of over 8 KiB. */
const MAX_OBLIGATIONS_LENGTH = 4_096;

/** What the gateway tells a runtime about a call. One is shared by all calls that it describes. */
@Injectable()
export class Statements {
  private readonly signed = new LRUCache<string, Promise<string>>({ max: 20_000, ttl: REUSE_MS });

  constructor(private readonly bus: Bus) {
    bus.onNotice(GATEWAY_KEY_CHANGED_SUBJECT, () => this.signed.clear());
  }

  for({ access, turn }: Task, { runtime, publicUrl }: Hosted): Promise<string> {
    const { action = '', obligations: all = [], user } = turn?.permit ?? {};
    let obligations = all;
    let listed = all.length > 0 ? JSON.stringify(all) : '';
    if (listed.length > MAX_OBLIGATIONS_LENGTH) {
      obligations = all.filter(({ type }) => runtime.obligations.includes(type));
      listed = JSON.stringify(obligations);
    }
    const person = user ? JSON.stringify(user) : '';
    const key = `${access.connectionId} ${access.callee} ${person} ${action.length} ${action}${listed}`;
    let statement = this.signed.get(key);
    if (!statement) {
      const iat = Math.floor(Date.now() / 1000);
      statement = this.sign({
        v: 1,
        iss: publicUrl,
        sub: access.caller,
        aud: access.callee,
        iat,
        exp: iat + LIFETIME_S,
        connection_id: access.connectionId,
        user,
        action,
        obligations,
      });
      statement.catch(() => this.signed.delete(key));
      this.signed.set(key, statement);
    }
    return statement;
  }

  private async sign(claims: StatementClaims): Promise<string> {
    const { alg, kid, x } = await this.bus.call(GetGatewayKey, { purpose: 'statement' });
    const typ = isObserved({ connectionId: claims.connection_id })
      ? OBSERVED_STATEMENT_TYPE
      : STATEMENT_TYPE;
    return signCompact(
      { alg, kid, typ },
      claims,
      async (text) => (await this.bus.call(signAs('statement'), { x, text })).signature,
    );
  }
}
