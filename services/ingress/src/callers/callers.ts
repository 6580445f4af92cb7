import type { FastifyRequest } from 'fastify';
import type { Identities, Identity } from '../identities/identities.ts';
import type { Clients } from './clients.ts';
import type { CredentialKind, Shown } from './credential-kind.ts';

/** On a per-peer endpoint, `identity` is the caller's own. Elsewhere it is the callee's. */
export type Caller = Shown & { identity: Identity };

/** The way from a request to its caller, whatever the credential. */
export class Callers {
  constructor(
    private readonly identities: Identities,
    private readonly clients: Clients,
    private readonly kinds: CredentialKind[],
  ) {}

  async of(request: FastifyRequest): Promise<Caller> {
    const identity = await this.identities.of(request);
    const shown = await this.kindOf(request).read(request, identity);
    return { identity, ...shown, credentials: this.clients.addTo(shown.credentials, request) };
  }

  kindOf(request: FastifyRequest): CredentialKind {
    return this.kinds.find((kind) => kind.isShownBy(request)) as CredentialKind;
  }
}
