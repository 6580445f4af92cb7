import { Handles } from '@handfast/bus';
import { CheckSealingLag, type ReplyOf } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { SealingWatch } from './sealing-watch.ts';

@Controller()
export class SealingController {
  constructor(private readonly watch: SealingWatch) {}

  @Handles(CheckSealingLag)
  async check(): Promise<ReplyOf<typeof CheckSealingLag>> {
    return { problem: this.watch.problem };
  }
}
