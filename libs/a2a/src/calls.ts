import { findUnportable } from '@handfast/json';
import { z } from 'zod';
import { membersOf, messageFrom, reshape, stateFrom } from './dialects/decode.ts';
import type { Dialect, Method } from './dialects/dialect.ts';
import { findTwoSpellings, flagFrom } from './dialects/spelling.ts';
import { A2aError } from './errors.ts';
import { describeIssue, isObject, type JsonObject } from './json.ts';
import { Id, Message, Metadata, Names, TaskState } from './model.ts';
import { PushConfig, pushConfigFrom } from './push-config.ts';

const MAX_PAGE_SIZE = 100;
const DEFAULT_PAGE_SIZE = 50;

/** Protobuf's JSON lets a number come as text, and in a query string it always does. */
function count(schema: z.ZodInt): z.ZodType<number> {
  const read = (json: unknown): unknown =>
    typeof json === 'string' && /^\s*-?\d+\s*$/.test(json) ? Number(json) : json;
  return z.preprocess(read, schema);
}

const HistoryLength = count(z.int().min(0)).optional();
const Flag = z.preprocess(flagFrom, z.boolean()).optional();
const GivenPushConfig = z.preprocess(pushConfigFrom, PushConfig);

const SendParams = z.object({
  message: z.preprocess(messageFrom, Message),
  metadata: Metadata.optional(),
  configuration: z
    .preprocess(
      reshape(() => ({})),
      z.object({
        acceptedOutputModes: Names.optional(),
        historyLength: HistoryLength,
        returnImmediately: Flag,
        blocking: Flag,
        taskPushNotificationConfig: GivenPushConfig.optional(),
        pushNotificationConfig: GivenPushConfig.optional(),
      }),
    )
    .default({}),
});
const TaskParams = z.object({ id: Id, historyLength: HistoryLength });

export const TaskQuery = z.object({
  contextId: Id.optional(),
  status: z
    .preprocess(
      (json) => (stateFrom(json) === 'TASK_STATE_UNSPECIFIED' ? undefined : stateFrom(json)),
      TaskState.optional(),
    )
    .optional(),
  statusTimestampAfter: z.iso
    .datetime({ offset: true, error: 'expected a time such as 2026-01-31T09:30:00Z' })
    .optional(),
  pageSize: count(z.int().min(1).max(MAX_PAGE_SIZE)).default(DEFAULT_PAGE_SIZE),
  pageToken: z.string().max(1_024).optional(),
  historyLength: HistoryLength,
  includeArtifacts: z.union([z.boolean(), z.stringbool()]).default(false),
});
export type TaskQuery = z.infer<typeof TaskQuery>;

export interface SendCall {
  message: Message;
  metadata?: JsonObject;
  acceptedOutputModes?: string[];
  historyLength?: number;
  returnImmediately: boolean;
  push?: PushConfig;
}

export type PushCall =
  | { method: 'CreateTaskPushNotificationConfig'; taskId: string; config: PushConfig }
  /** 0.3 may leave `id` out, and then means the task's first config. */
  | { method: 'GetTaskPushNotificationConfig'; taskId: string; id?: string }
  | { method: 'ListTaskPushNotificationConfigs'; taskId: string }
  | { method: 'DeleteTaskPushNotificationConfig'; taskId: string; id: string };

/** A request in one form, whichever binding and dialect it came in. */
export type Call =
  | ({ method: 'SendMessage' | 'SendStreamingMessage' } & SendCall)
  | { method: 'GetTask' | 'CancelTask'; id: string; historyLength?: number }
  | { method: 'SubscribeToTask'; id: string; historyLength?: number }
  | { method: 'ListTasks'; query: TaskQuery }
  | { method: 'GetExtendedAgentCard' }
  | PushCall;

function parse<Params>(schema: z.ZodType<Params>, params: unknown): Params {
  const { data, error } = schema.safeParse(params);
  if (error) throw new A2aError('INVALID_PARAMS', `Invalid params: ${describeIssue(error)}.`);
  return data;
}

function sendOf(params: JsonObject): SendCall {
  const { configuration, ...sent } = parse(SendParams, params);
  const { acceptedOutputModes, historyLength, blocking } = configuration;
  const { returnImmediately = blocking === false } = configuration;
  const push = configuration.taskPushNotificationConfig ?? configuration.pushNotificationConfig;
  return { ...sent, acceptedOutputModes, historyLength, returnImmediately, push };
}

const OfTask = z.object({ taskId: Id });
const OfConfig = OfTask.extend({ id: Id });
const LegacyConfig = OfTask.extend({ pushNotificationConfig: GivenPushConfig });
const OfLegacyConfig = z.object({ id: Id, pushNotificationConfigId: Id });
const OfLegacyTask = OfLegacyConfig.partial({ pushNotificationConfigId: true });

function pushCallOf(method: PushCall['method'], params: JsonObject): PushCall {
  if (method === 'CreateTaskPushNotificationConfig')
    return { method, ...parse(OfTask, params), config: parse(GivenPushConfig, params) };
  if (method === 'ListTaskPushNotificationConfigs') return { method, ...parse(OfTask, params) };
  return { method, ...parse(OfConfig, params) };
}

function legacyPushCallOf(method: PushCall['method'], params: JsonObject): PushCall {
  if (method === 'CreateTaskPushNotificationConfig') {
    const { taskId, pushNotificationConfig: config } = parse(LegacyConfig, params);
    // 0.3 servers file a config that has no id under that of its task.
    return { method, taskId, config: { id: taskId, ...config } };
  }
  if (method === 'DeleteTaskPushNotificationConfig') {
    const { id: taskId, pushNotificationConfigId: id } = parse(OfLegacyConfig, params);
    return { method, taskId, id };
  }
  const { id: taskId, pushNotificationConfigId: id } = parse(OfLegacyTask, params);
  return method === 'GetTaskPushNotificationConfig' ? { method, taskId, id } : { method, taskId };
}

export function paramsFrom(json: unknown): JsonObject {
  const given = json ?? {};
  if (!isObject(given)) throw new A2aError('INVALID_PARAMS', 'Invalid params: expected an object.');
  const unportable = findUnportable(given);
  if (unportable) throw new A2aError('INVALID_PARAMS', `Invalid params: they hold ${unportable}.`);
  const twice = [given, given['message'], given['configuration']]
    .map(findTwoSpellings)
    .find(Boolean);
  if (twice) throw new A2aError('INVALID_PARAMS', `Invalid params: ${twice} differ. Send one.`);
  return membersOf(given);
}

export function callOf(method: Method, params: JsonObject, dialect: Dialect): Call {
  switch (method) {
    case 'SendMessage':
    case 'SendStreamingMessage':
      return { method, ...sendOf(params) };
    case 'GetTask':
    case 'CancelTask':
    case 'SubscribeToTask':
      return { method, ...parse(TaskParams, params) };
    case 'ListTasks':
      return { method, query: parse(TaskQuery, params) };
    case 'GetExtendedAgentCard':
      return { method };
    default:
      return (dialect === '0.3' ? legacyPushCallOf : pushCallOf)(method, params);
  }
}
