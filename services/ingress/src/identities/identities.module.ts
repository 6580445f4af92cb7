import { Module } from '@nestjs/common';
import { Identities } from './identities.ts';
import { References } from './references.ts';

@Module({ providers: [Identities, References], exports: [Identities, References] })
export class IdentitiesModule {}
