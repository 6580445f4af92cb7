import { Handles } from '@handfast/bus';
import { catchUpOf } from '@handfast/contracts';
import { Follower } from '@handfast/event-log';
import { Controller } from '@nestjs/common';

@Controller()
export class RegistrationsController {
  constructor(private readonly follower: Follower) {}

  @Handles(catchUpOf('policy'))
  async catchUp(): Promise<object> {
    await this.follower.catchUp();
    return {};
  }
}
