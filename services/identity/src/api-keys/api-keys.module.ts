import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { ApiKeysController } from './api-keys.controller.ts';
import { apiKeysProjection } from './api-keys.projection.ts';

@Module({
  controllers: [ApiKeysController],
})
@Projects(apiKeysProjection)
export class ApiKeysModule {}
