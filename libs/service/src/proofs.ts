import { type ArpaRecord, PROOF_TYPE, proofHeaderOf, signingInputOf } from '@handfast/arpa';
import { Bus } from '@handfast/bus';
import { GetGatewayKey, signAs } from '@handfast/contracts';
import { Inject, Injectable } from '@nestjs/common';
import { SETTINGS } from './settings.ts';

/** Signs ARPA records and receipts with the gateway's key, when they are asked for. */
@Injectable()
export class Proofs {
  private kid: string | undefined;

  constructor(
    @Inject(SETTINGS) private readonly settings: { HANDFAST_PUBLIC_URL: string },
    private readonly bus: Bus,
  ) {}

  async sign<Signed extends ArpaRecord>(record: Signed): Promise<Signed> {
    this.kid ??= (await this.bus.call(GetGatewayKey, { purpose: 'receipt' })).kid;
    const header = proofHeaderOf(this.kid);
    const text = signingInputOf(header, record);
    const { signature } = await this.bus.call(signAs('receipt'), { text });
    const proof = {
      type: PROOF_TYPE,
      verification_method: `${this.settings.HANDFAST_PUBLIC_URL}/jwks.json#${this.kid}`,
      created: new Date().toISOString(),
      value: `${header}..${signature}`,
    };
    return { ...record, proof };
  }
}
