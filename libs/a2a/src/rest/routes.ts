import type { Method } from '../dialects/dialect.ts';
import { A2aError } from '../errors.ts';

type Route = [verbs: string[], path: RegExp, method: Method];

const TASK = 'tasks/(?<id>[^/:]+)';
const CONFIGS = 'tasks/(?<taskId>[^/]+)/pushNotificationConfigs';
const CONFIG = `${CONFIGS}/(?<id>[^/]+)`;

const route = (verbs: string, path: string, method: Method): Route => [
  verbs.split(' '),
  new RegExp(`^${path}/?$`),
  method,
];

const ROUTES = [
  route('POST', 'message:send', 'SendMessage'),
  route('POST', 'message:stream', 'SendStreamingMessage'),
  route('GET', 'tasks', 'ListTasks'),
  route('GET', TASK, 'GetTask'),
  route('POST', `${TASK}:cancel`, 'CancelTask'),
  // A2A's prose and the SDKs say POST, and its Protobuf says GET.
  route('GET POST', `${TASK}:subscribe`, 'SubscribeToTask'),
  route('POST', CONFIGS, 'CreateTaskPushNotificationConfig'),
  route('GET', CONFIGS, 'ListTaskPushNotificationConfigs'),
  route('GET', CONFIG, 'GetTaskPushNotificationConfig'),
  route('DELETE', CONFIG, 'DeleteTaskPushNotificationConfig'),
  route('GET', '(?:extendedAgentCard|card)', 'GetExtendedAgentCard'),
];

/** `path` is what follows the interface's URL and a slash, still percent-encoded. */
export function routeOf(
  verb: string,
  path: string,
): { method: Method; ids: Record<string, string> } {
  // Some HTTP libraries encode the colon before a custom verb.
  const plain = path.replace(/%3A(?=(send|stream|cancel|subscribe)$)/i, ':');
  for (const [verbs, pattern, method] of ROUTES) {
    const match = verbs.includes(verb) && pattern.exec(plain);
    if (!match) continue;
    const ids = Object.entries(match.groups ?? {});
    return {
      method,
      ids: Object.fromEntries(ids.map(([name, id]) => [name, decodeURIComponent(id)])),
    };
  }
  throw new A2aError('METHOD_NOT_FOUND', `A2A has no ${verb} route at this address.`);
}
