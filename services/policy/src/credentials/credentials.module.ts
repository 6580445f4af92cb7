import { Module, type Type } from '@nestjs/common';
import { IssuersModule } from '../issuers/issuers.module.ts';
import { BearerCredential } from './bearer.ts';
import { CREDENTIAL_KINDS, type CredentialKind, type Method } from './credential-kind.ts';
import { DpopCredential } from './dpop.ts';
import { EnvelopeCredential } from './envelope.ts';
import { OwnCallCredential } from './own-call.ts';
import { SpentProofs } from './spent-proofs.ts';
import { Workloads, WorkloadsController } from './workloads.ts';

const KINDS: Record<Method, Type<CredentialKind>> = {
  bearer: BearerCredential,
  dpop: DpopCredential,
  envelope: EnvelopeCredential,
  agent_key: OwnCallCredential,
  workload: OwnCallCredential,
};

@Module({
  imports: [IssuersModule],
  controllers: [WorkloadsController],
  providers: [
    ...Object.values(KINDS),
    SpentProofs,
    Workloads,
    {
      provide: CREDENTIAL_KINDS,
      inject: Object.values(KINDS),
      useFactory: (...kinds: CredentialKind[]) =>
        Object.fromEntries(Object.keys(KINDS).map((method, index) => [method, kinds[index]])),
    },
  ],
  exports: [CREDENTIAL_KINDS, Workloads],
})
export class CredentialsModule {}
