import { z } from 'zod';

/** `rfc-0005` is ARP's own form: 0.3 method names with 1.0 bodies, answered by a bare task. */
export const Dialect = z.enum(['1.0', '0.3', 'rfc-0005']);
export type Dialect = z.infer<typeof Dialect>;

/** Each 1.0 method, with its name in the other two dialects. */
export const LEGACY_METHODS = {
  SendMessage: 'message/send',
  SendStreamingMessage: 'message/stream',
  GetTask: 'tasks/get',
  ListTasks: undefined,
  CancelTask: 'tasks/cancel',
  SubscribeToTask: 'tasks/resubscribe',
  CreateTaskPushNotificationConfig: 'tasks/pushNotificationConfig/set',
  GetTaskPushNotificationConfig: 'tasks/pushNotificationConfig/get',
  ListTaskPushNotificationConfigs: 'tasks/pushNotificationConfig/list',
  DeleteTaskPushNotificationConfig: 'tasks/pushNotificationConfig/delete',
  GetExtendedAgentCard: 'agent/getAuthenticatedExtendedCard',
} as const;
export type Method = keyof typeof LEGACY_METHODS;

/** Reads `A2A-Version` by its major and minor number. Missing or empty means 0.3. */
export function versionOf(header: string | undefined): '1.0' | '0.3' | undefined {
  const text = header?.trim() || '0.3';
  if (/^1(\.0(\.\d+)?)?$/.test(text)) return '1.0';
  return /^0\.3(\.\d+)?$/.test(text) ? '0.3' : undefined;
}
