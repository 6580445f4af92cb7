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
    async seal({
      id,
      secret,
    }: {
      id: string;
      secret: string;
    }): Promise<{ id: string; sealed: string }> {
      return { id, sealed: await this.secrets.seal(`${kind} ${id}`, Buffer.from(secret)) };
    }

    @Handles(openSecretOf(kind))
    async open({
      id,
      sealed,
    }: {
      id: string;
      sealed: string;
    }): Promise<{ id: string; secret: string }> {
      return { id, secret: (await this.secrets.open(`${kind} ${id}`, sealed)).toString() };
    }
  }
  return SecretsController;
});
