import { Bus } from '@handfast/bus';
import { SignTerms } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import type { Offered } from './connection.ts';
import { type Accept, Connections } from './connections.ts';

/** Signs for both owners of two hosted agents, whose keys the gateway must hold. */
@Injectable()
export class HostedPairs {
  constructor(
    private readonly connections: Connections,
    private readonly bus: Bus,
  ) {}

  async acceptanceOf(offered: Offered): Promise<Accept> {
    const { terms } = offered;
    const [issuer, countersigner] = await Promise.all([
      this.bus.call(SignTerms, { terms, as: 'subject' }),
      this.bus.call(SignTerms, { terms, as: 'audience' }),
    ]);
    if (issuer.principal !== terms.issuer)
      throw new HandfastError('unavailable', "The owner's key has just been replaced. Try again.");
    const sigs = {
      [issuer.principal]: issuer.signature,
      [countersigner.principal]: countersigner.signature,
    };
    const connectionId = terms.connection_id;
    const sealed = await this.connections.seal(
      connectionId,
      { ...terms, sigs },
      countersigner.principal,
    );
    return { type: 'accept', connectionId, offered, by: 'owner', unattended: true, ...sealed };
  }
}
