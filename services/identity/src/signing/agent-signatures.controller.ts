import { signEnvelope } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import { type RequestOf, SignDpopProof, SignEnvelope } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Signers } from './signers.ts';

/** An agent's key signs only forms that are built here, so one kind cannot pass for another. */
@Controller()
export class AgentSignaturesController {
  constructor(private readonly signers: Signers) {}

  @Handles(SignDpopProof)
  async proof({
    did,
    ...request
  }: RequestOf<typeof SignDpopProof>): Promise<{ jws: string | null }> {
    return { jws: await this.signers.dpopProofOf(did, request) };
  }

  @Handles(SignEnvelope)
  async envelope(message: RequestOf<typeof SignEnvelope>): Promise<{ jws: string | null }> {
    const signer = await this.signers.ofAgent(message.from);
    return { jws: signer ? await signEnvelope(message, signer) : null };
  }
}
