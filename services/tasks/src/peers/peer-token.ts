import { credentialHeaders, type EncodedCall } from '@handfast/a2a';
import { type ConnectionToken, decodeBearer, requiresDpop, tokenHashOf } from '@handfast/arp';
import type { Bus } from '@handfast/bus';
import { type Access, OpenPeer, SignDpopProof } from '@handfast/contracts';
import { Ended } from '../drivers/endings.ts';
import { KEY_NOT_HELD } from '../drivers/peer-endings.ts';

/** The token that one delivery shows to a partner. It may be renewed while the turn runs. */
export class PeerToken {
  private terms: ConnectionToken | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly access: Access,
    private bearer: string,
    private readonly isProofWelcome: boolean,
  ) {
    this.terms = decodeBearer(bearer);
  }

  get connectionId(): string {
    return this.terms?.connection_id ?? this.access.connectionId;
  }

  async headersFor({ method, url }: EncodedCall): Promise<Record<string, string>> {
    const { bearer } = this;
    const needsProof = requiresDpop(this.terms?.obligations ?? []);
    if (!needsProof && !this.isProofWelcome) return credentialHeaders(bearer);
    const request = { did: this.access.caller, method, url, tokenHash: tokenHashOf(bearer) };
    const { jws } = await this.bus.call(SignDpopProof, request);
    if (jws) return { authorization: `DPoP ${bearer}`, dpop: jws };
    if (needsProof) throw new Ended(KEY_NOT_HELD);
    return credentialHeaders(bearer);
  }

  /** The refused request with the line's newer token, if there is one. */
  async renew(refused: EncodedCall): Promise<EncodedCall | undefined> {
    const { route } = await this.bus.call(OpenPeer, { ...this.access, refused: this.connectionId });
    const { authorization, dpop: _, ...others } = refused.headers;
    if (!route?.token || authorization?.endsWith(` ${route.token}`)) return undefined;
    [this.bearer, this.terms] = [route.token, decodeBearer(route.token)];
    return { ...refused, headers: { ...others, ...(await this.headersFor(refused)) } };
  }
}
