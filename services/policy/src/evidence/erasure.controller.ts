import { Handles } from '@handfast/bus';
import { DeferErasures, EraseInputs, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Erasures } from './erasures.ts';
import { deferErasures } from './exports-under-way.ts';

@Controller()
export class ErasureController {
  constructor(
    private readonly db: Kysely<unknown>,
    private readonly erasures: Erasures,
  ) {}

  @Handles(EraseInputs)
  async erase(request: RequestOf<typeof EraseInputs>): Promise<ReplyOf<typeof EraseInputs>> {
    const { found, next } = await this.erasures.find(request);
    return { erased: await this.erasures.remove(found, request), next };
  }

  @Handles(DeferErasures)
  async defer({ id, forMs }: RequestOf<typeof DeferErasures>): Promise<object> {
    await deferErasures(this.db, id, forMs);
    return {};
  }
}
