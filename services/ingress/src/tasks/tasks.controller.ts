import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { GetConnection, GetRegistration, GetTaskTimeline, ListAllTasks } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';

@Controller()
export class TasksController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listTasks)
  async list(
    @Input() { agent, ...filter }: InputOf<typeof ROUTES.listTasks>,
  ): Promise<OutputOf<typeof ROUTES.listTasks>> {
    // A mistyped id or name must not read as one that has no tasks.
    if (filter.connection !== undefined)
      await this.bus.call(GetConnection, { connectionId: filter.connection });
    const callee =
      agent === undefined ? undefined : await this.bus.call(GetRegistration, { agent });
    return this.bus.call(ListAllTasks, { ...filter, agent: callee?.did });
  }

  @Serves(ROUTES.showTask)
  show(@Input() input: InputOf<typeof ROUTES.showTask>): Promise<OutputOf<typeof ROUTES.showTask>> {
    return this.bus.call(GetTaskTimeline, input);
  }
}
