import { randomUUID } from 'node:crypto';
import type { PushConfig, TaskPushConfig } from '@handfast/a2a';
import { Handles } from '@handfast/bus';
import {
  type ConfigsOrRefusal,
  DeletePushConfig,
  ListPushConfigs,
  type RequestOf,
  SetPushConfig,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Reads } from '../reads/reads.ts';
import { Callers } from '../access/callers.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { PushSecrets } from './push-secrets.ts';

/** Credentials open the caller's own systems, so they are never read back. */
function shown(config: PushConfig, id: string, taskId: string): TaskPushConfig {
  const { authentication } = config;
  return {
    ...config,
    id,
    taskId,
    authentication: authentication && { scheme: authentication.scheme },
  };
}

@Controller()
export class PushController {
  constructor(
    private readonly callers: Callers,
    private readonly store: TaskStore,
    private readonly secrets: PushSecrets,
    private readonly reads: Reads,
  ) {}

  @Handles(SetPushConfig)
  async set(request: RequestOf<typeof SetPushConfig>): Promise<ConfigsOrRefusal> {
    const { taskId, config, dialect, ...credentials } = request;
    const found = await this.callers.find(credentials, taskId);
    if ('refusal' in found) return found;
    const { task, access } = found;
    await this.secrets.check(config);
    const id = config.id ?? randomUUID();
    const push = await this.secrets.seal(access, { ...config, id }, dialect);
    await this.store.change(task.id, task, { type: 'ConfigurePush', access, push });
    this.reads.note('CreateTaskPushNotificationConfig', credentials, access, [task.id]);
    return { configs: [shown(config, id, task.id)] };
  }

  @Handles(ListPushConfigs)
  async list({
    taskId,
    ...credentials
  }: RequestOf<typeof ListPushConfigs>): Promise<ConfigsOrRefusal> {
    const found = await this.callers.find(credentials, taskId);
    if ('refusal' in found) return found;
    const { task, access } = found;
    const configs = await Promise.all(
      task.pushes.map(async ({ id, sealed }) =>
        shown(await this.secrets.open(access, sealed), id, task.id),
      ),
    );
    const read = { method: 'ListTaskPushNotificationConfigs', credentials } as const;
    return this.callers.disclose(read, access, [task.id], { configs });
  }

  @Handles(DeletePushConfig)
  async delete(request: RequestOf<typeof DeletePushConfig>): Promise<ConfigsOrRefusal> {
    const { taskId, id, ...credentials } = request;
    const found = await this.callers.find(credentials, taskId);
    if ('refusal' in found) return found;
    const { task } = found;
    const push = task.pushes.find((known) => known.id === id);
    if (push)
      await this.store.change(task.id, task, {
        type: 'EndPush',
        slot: push.slot,
        reason: 'deleted',
      });
    return { configs: [] };
  }
}
