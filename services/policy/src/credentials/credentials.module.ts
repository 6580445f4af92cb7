import { Module, type Type } from '@nestjs/common';
import { AgentKeyCredential } from './agent-key.ts';
import { BearerCredential } from './bearer.ts';
import { CREDENTIAL_KINDS, type CredentialKind, type Method } from './credential-kind.ts';
import { DpopCredential } from './dpop.ts';
import { EnvelopeCredential } from './envelope.ts';
import { SpentProofs } from './spent-proofs.ts';

const KINDS: Record<Method, Type<CredentialKind>> = {
  bearer: BearerCredential,
  dpop: DpopCredential,
  envelope: EnvelopeCredential,
  agent_key: AgentKeyCredential,
};

@Module({
  providers: [
    ...Object.values(KINDS),
    SpentProofs,
    {
      provide: CREDENTIAL_KINDS,
      inject: Object.values(KINDS),
      useFactory: (...kinds: CredentialKind[]) =>
        Object.fromEntries(Object.keys(KINDS).map((method, index) => [method, kinds[index]])),
    },
  ],
  exports: [CREDENTIAL_KINDS],
})
export class CredentialsModule {}
