import { Handles } from '@handfast/bus';
import {
  credentialOf,
  type Credentials,
  IdentifyWorkload,
  type RequestOf,
  type WorkloadProof,
  workloadOf,
} from '@handfast/contracts';
import { Controller, Injectable } from '@nestjs/common';
import { IssuedTokens } from '../issuers/issued-tokens.ts';
import { Issuers } from '../issuers/issuers.ts';

const method = 'workload';

/** Exchanges a workload's token for the proof of a hosted agent's own call. */
@Injectable()
export class Workloads {
  constructor(
    private readonly tokens: IssuedTokens,
    private readonly issuers: Issuers,
  ) {}

  async identify(token: string): Promise<WorkloadProof> {
    const found = await this.tokens.read(token, 'workloads');
    if (typeof found === 'string') return { method, fault: found };
    const [key, caller] = [credentialOf(found), found.agent];
    return caller ? { method, key, caller } : { method, key, fault: 'no_agent' };
  }

  /** Of what ingress found at `peers/`, only the choice of a connection is kept. */
  async exchange(
    token: string,
    { callee, proof: shown, client }: Credentials,
  ): Promise<Credentials> {
    const proof = await this.identify(token);
    if ('caller' in proof && shown && 'connectionId' in shown)
      proof.connectionId = shown.connectionId;
    return { callee, proof, client: { ...client, credential: proof.key ?? client?.credential } };
  }

  async standsFor(credential: string, agent: string): Promise<boolean> {
    return (await this.issuers.mappingOf(workloadOf(credential))).agent === agent;
  }
}

@Controller()
export class WorkloadsController {
  constructor(private readonly workloads: Workloads) {}

  @Handles(IdentifyWorkload)
  identify({ token }: RequestOf<typeof IdentifyWorkload>): Promise<WorkloadProof> {
    return this.workloads.identify(token);
  }
}
