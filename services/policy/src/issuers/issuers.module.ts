import { Projects, RuntimeClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { Cluster } from './cluster.ts';
import { IdentitiesController } from './identities.controller.ts';
import { IssuedTokens } from './issued-tokens.ts';
import { IssuersController } from './issuers.controller.ts';
import { issuersProjection } from './issuers.projection.ts';
import { Issuers } from './issuers.ts';
import { KeyFetcher } from './key-fetcher.ts';
import { Withdrawals } from './withdrawals.ts';

@Module({
  imports: [RuntimeClientModule],
  controllers: [IdentitiesController, IssuersController],
  providers: [Withdrawals, Cluster, IssuedTokens, Issuers, KeyFetcher],
  exports: [IssuedTokens, Issuers],
})
@Projects(issuersProjection)
export class IssuersModule {}
