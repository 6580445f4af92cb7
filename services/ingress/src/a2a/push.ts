import { A2aError, encodePushConfig, type PushCall } from '@handfast/a2a';
import type { Bus } from '@handfast/bus';
import {
  type ConfigsOrRefusal,
  DeletePushConfig,
  ListPushConfigs,
  SetPushConfig,
} from '@handfast/contracts';
import { admitted, type Answer, type CallContext } from './answer.ts';

function ask(bus: Bus, call: PushCall, context: CallContext): Promise<ConfigsOrRefusal> {
  const request = { ...context.credentials, taskId: call.taskId };
  if (call.method === 'CreateTaskPushNotificationConfig')
    return bus.call(SetPushConfig, { ...request, config: call.config, dialect: context.dialect });
  if (call.method === 'DeleteTaskPushNotificationConfig')
    return bus.call(DeletePushConfig, { ...request, id: call.id });
  return bus.call(ListPushConfigs, request);
}

/** The four methods on push notification configs. */
export async function answerPush(bus: Bus, call: PushCall, context: CallContext): Promise<Answer> {
  const { dialect } = context;
  const { configs } = admitted(await ask(bus, call, context), context);
  if (call.method === 'DeleteTaskPushNotificationConfig') return { result: null };
  if (call.method === 'ListTaskPushNotificationConfigs') {
    const encoded = configs.map((config) => encodePushConfig(config, dialect));
    return { result: dialect === '0.3' ? encoded : { configs: encoded, nextPageToken: '' } };
  }
  const wanted = 'id' in call ? call.id : undefined;
  const config = configs.find(({ id }) => id === (wanted ?? id));
  if (!config)
    throw new A2aError('TASK_NOT_FOUND', 'The task has no such push notification config.');
  return { result: encodePushConfig(config, dialect) };
}
