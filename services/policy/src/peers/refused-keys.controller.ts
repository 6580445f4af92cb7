import { Handles } from '@handfast/bus';
import { factsOf, RefuseKey, type RequestOf } from '@handfast/contracts';
import { decideCall, type DecisionInputs } from '@handfast/decision';
import { hasCode } from '@handfast/errors';
import { counter } from '@handfast/telemetry';
import { Controller } from '@nestjs/common';
import { DecisionRecords } from '../records/decision-records.ts';
import { type Standing, Standings } from '../standings/standings.ts';
import { PeerNames } from './peer-names.ts';

type Refused = RequestOf<typeof RefuseKey>;

const MAX_PEER_LENGTH = 512;

function shownBy({ fault, holder, workload }: Refused): Pick<DecisionInputs, 'token' | 'proof'> {
  if (fault === 'no_key') return { token: { check: 'missing' } };
  if (workload && 'fault' in workload)
    return { token: { check: 'unknown' }, proof: factsOf(workload) };
  const method = workload?.method ?? 'agent_key';
  const check = fault === 'wrong_key' ? 'other_key' : 'valid';
  return { token: { check: 'unknown' }, proof: { method, check, key: holder?.actor } };
}

/** The calls of hosted agents that never reach the gate, since no connection is found for them. */
@Controller()
export class RefusedKeysController {
  private readonly decisions = counter('decisions', 'Decisions on calls, by reason.');

  constructor(
    private readonly names: PeerNames,
    private readonly standings: Standings,
    private readonly records: DecisionRecords,
  ) {}

  /** A record names only registered agents, so names that a sender makes up share one tally. */
  @Handles(RefuseKey)
  async refuse(refused: Refused): Promise<object> {
    const { from, to, fault, holder, client } = refused;
    const [agent, peer] = await Promise.all([this.registered(from), this.registered(to)]);
    const callee = peer ?? agent ?? (holder?.agent && (await this.registered(holder.agent)));
    if (!callee) return {};
    const inputs: DecisionInputs = {
      format: 1,
      time: new Date().toISOString(),
      callee,
      ...shownBy(refused),
      peer: to.slice(0, MAX_PEER_LENGTH).toWellFormed(),
    };
    const caller = (fault === 'no_connection' ? agent?.did : holder?.agent) ?? undefined;
    const sender = { agent: agent?.did, caller, actor: holder?.actor };
    const decision = decideCall(inputs, undefined);
    await this.records.recordRefusal({ inputs, sender, client }, decision, null);
    this.decisions.add(1, { decision: 'deny', reason: decision.reason });
    return {};
  }

  private async registered(reference: string): Promise<Standing['callee'] | undefined> {
    const meanings = await this.names.meaningsOf(reference).catch((error: unknown) => {
      if (!hasCode(error, 'invalid_request')) throw error;
      return [];
    });
    // Nothing else is a DID, and Postgres would refuse some of it.
    const dids = meanings.filter((did) => /^did:[!-~]+$/.test(did));
    const found = await Promise.all(dids.map((did) => this.standings.find(did)));
    return found.find((standing) => standing)?.callee;
  }
}
