import { Handles } from '@handfast/bus';
import { openSecretOf, sealSecretOf, SECRET_KINDS } from '@handfast/contracts';
import { Controller, type Type } from '@nestjs/common';
import { Secrets } from './secrets.ts';

/** Encrypts what other services must store. */
export const secretControllers: Type[] = SECRET_KINDS.map((kind) => {
  @Controller()
  class SecretsController {
    constructor(private readonly secrets: Secrets) {}

    @Handles(sealSecretOf(kind))
    seal({ id, secret }: { id: string; secret: string }): { id: string; sealed: string } {
      return { id, sealed: this.secrets.seal(`${kind} ${id}`, Buffer.from(secret)) };
    }

    @Handles(openSecretOf(kind))
    open({ id, sealed }: { id: string; sealed: string }): { id: string; secret: string } {
      return { id, secret: this.secrets.open(`${kind} ${id}`, sealed).toString() };
    }
  }
  return SecretsController;
});
