import { Handles } from '@handfast/bus';
import { ListPushSecrets, type TaskEvent } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Controller } from '@nestjs/common';

@Controller()
export class PushSecretsController {
  constructor(private readonly log: EventLog<TaskEvent>) {}

  /** A finished task's config counts too, since its caller may use the same secret again. */
  @Handles(ListPushSecrets)
  list(): Promise<string[]> {
    return this.log.valuesOf('PushConfigured', 'connectionId');
  }
}
