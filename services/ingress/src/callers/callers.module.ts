import { Module, type Type } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { Identities } from '../identities/identities.ts';
import { AgentKeyCredential } from './agent-key.ts';
import { BearerCredential } from './bearer.ts';
import { Callers } from './callers.ts';
import { Clients } from './clients.ts';
import type { CredentialKind } from './credential-kind.ts';
import { DpopCredential } from './dpop.ts';
import { EnvelopeCredential } from './envelope.ts';

/** A request is read as the first of these that it shows. */
const KINDS: Type<CredentialKind>[] = [
  AgentKeyCredential,
  EnvelopeCredential,
  DpopCredential,
  BearerCredential,
];

@Module({
  imports: [AccessModule, IdentitiesModule],
  providers: [
    ...KINDS,
    Clients,
    {
      provide: Callers,
      inject: [Identities, Clients, ...KINDS],
      useFactory: (identities: Identities, clients: Clients, ...kinds: CredentialKind[]) =>
        new Callers(identities, clients, kinds),
    },
  ],
  exports: [AgentKeyCredential, Callers, Clients, EnvelopeCredential],
})
export class CallersModule {}
