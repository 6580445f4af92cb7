import { Handles } from '@handfast/bus';
import { FindTasksOfUser, type ReplyOf, type RequestOf, type TaskEvent } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Controller } from '@nestjs/common';

/** How many positions one search looks through, and how many turns it may find. */
const STRETCH = 100_000;
const LIMIT = 200;

/** A task may outlive the inputs of its decisions, so its turns themselves say whose they are. */
@Controller()
export class UsersController {
  constructor(private readonly log: EventLog<TaskEvent>) {}

  @Handles(FindTasksOfUser)
  async find(search: RequestOf<typeof FindTasksOfUser>): Promise<ReplyOf<typeof FindTasksOfUser>> {
    const before = search.before ?? (await this.log.head()) + 1;
    const after = Math.max(0, before - 1 - STRETCH);
    const opening = { prefix: `{"user":${JSON.stringify(search.user)},`, end: '', length: 0 };
    const found = await this.log.beginningWith(opening, () => [], { after, before, limit: LIMIT });
    const positions = found.map(({ position }) => position);
    const turns = await this.log.erasable(0, LIMIT, positions);
    return {
      taskIds: turns.map(({ data }) => data.taskId),
      next: positions[LIMIT - 1] ?? (after > 0 ? after + 1 : null),
    };
  }
}
