import { type ArpaRecord, PROOF_TYPE, proofValueOf } from '@handfast/arpa';
import { Bus } from '@handfast/bus';
import { GetGatewayKey, signAs } from '@handfast/contracts';
import { Inject, Injectable } from '@nestjs/common';
import { SETTINGS } from './settings.ts';

/** Signs ARPA records and receipts with the gateway's key, when they are asked for. */
@Injectable()
export class Proofs {
  constructor(
    @Inject(SETTINGS) private readonly settings: { HANDFAST_PUBLIC_URL: string },
    private readonly bus: Bus,
  ) {}

  async sign<Signed extends ArpaRecord>(record: Signed): Promise<Signed> {
    const { kid, x } = await this.bus.call(GetGatewayKey, { purpose: 'receipt' });
    const value = await proofValueOf(record, {
      kid,
      sign: async (text) => (await this.bus.call(signAs('receipt'), { x, text })).signature,
    });
    const proof = {
      type: PROOF_TYPE,
      verification_method: `${this.settings.HANDFAST_PUBLIC_URL}/jwks.json#${kid}`,
      created: new Date().toISOString(),
      value,
    };
    return { ...record, proof };
  }
}
