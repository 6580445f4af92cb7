import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { ApiKeysController } from './api-keys.controller.ts';
import { apiKeysProjection } from './api-keys.projection.ts';
import { LastUses } from './last-uses.ts';

@Module({
  controllers: [ApiKeysController],
  providers: [LastUses],
})
@Projects(apiKeysProjection)
export class ApiKeysModule {}
