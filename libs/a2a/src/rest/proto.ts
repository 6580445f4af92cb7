import { each as readAll, membersOf, type Reader, reshape } from '../dialects/decode.ts';
import { isObject, type JsonObject } from '../json.ts';

// Over HTTP+JSON, 0.3 uses the JSON of its Protobuf, which is unlike its JSON-RPC bodies. These
// translate between that and 1.0. A wrong shape is left for the schema to report.

function partFromProto(part: unknown): unknown {
  if (!isObject(part)) return part;
  const { file, data, ...rest } = part;
  if (isObject(data)) return { ...rest, data: data['data'] ?? {} };
  if (!isObject(file)) return part;
  const { fileWithBytes, fileWithUri: url, mimeType: mediaType, name: filename } = membersOf(file);
  return { ...rest, raw: fileWithBytes, url, mediaType, filename };
}

/** The Protobuf's request wraps the config as `{parent, configId, config}`, and Python sends that. */
function configFromProto({ config, configId, ...bare }: JsonObject): JsonObject {
  const { pushNotificationConfig: inner } = isObject(config) ? membersOf(config) : bare;
  return isObject(inner) ? membersOf({ id: configId, ...membersOf(inner) }) : {};
}

export function paramsFromProto(params: JsonObject): JsonObject {
  if ('pushNotificationConfig' in params || 'config' in params) return configFromProto(params);
  const { request, message = request, configuration } = params;
  if (!isObject(message)) return params;
  const configured = isObject(configuration) && membersOf(configuration);
  return {
    ...params,
    message: messageFromProto(message),
    ...(configured && {
      // Protobuf leaves out a `blocking` that is false.
      configuration: {
        blocking: false,
        ...configured,
        pushNotificationConfig: configured['pushNotification'],
      },
    }),
  };
}

function partToProto({ text, data, file, metadata }: JsonObject): object {
  if (!isObject(file)) return { text, data: data === undefined ? undefined : { data }, metadata };
  const { bytes: fileWithBytes, uri: fileWithUri, mimeType, name } = file;
  return { file: { fileWithBytes, fileWithUri, mimeType, name }, metadata };
}

const each = (list: unknown, change: (item: JsonObject) => object): object[] | undefined =>
  (list as JsonObject[] | undefined)?.map(change);

export function messageToProto({ kind: _, role, parts, ...message }: JsonObject): object {
  return {
    ...message,
    role: `ROLE_${String(role).toUpperCase()}`,
    content: each(parts, partToProto),
  };
}

function artifactToProto(artifact: JsonObject): object {
  return { ...artifact, parts: each(artifact['parts'], partToProto) };
}

function statusToProto({ state, message, timestamp }: JsonObject): object {
  const name = state === 'canceled' ? 'CANCELLED' : String(state).toUpperCase().replace('-', '_');
  return {
    state: `TASK_STATE_${name}`,
    message: isObject(message) ? messageToProto(message) : undefined,
    timestamp,
  };
}

function configToProto({ taskId, pushNotificationConfig }: JsonObject): object {
  const { id } = pushNotificationConfig as { id: string };
  return { name: `tasks/${String(taskId)}/pushNotificationConfigs/${id}`, pushNotificationConfig };
}

const WRAPPERS: Record<string, string> = {
  task: 'task',
  'status-update': 'statusUpdate',
  'artifact-update': 'artifactUpdate',
};

/** Takes a result as 0.3's JSON-RPC has it. Those of sends and streams are `wrapped`. */
export function resultToProto(result: object, wrapped: boolean): object {
  if (Array.isArray(result)) return { configs: each(result, configToProto) };
  if ('pushNotificationConfig' in result) return configToProto(result);
  if (!('kind' in result)) return result;
  const { kind, status, artifact, artifacts, history, ...rest } = result as JsonObject;
  const bare = {
    ...rest,
    status: isObject(status) ? statusToProto(status) : undefined,
    artifact: isObject(artifact) ? artifactToProto(artifact) : undefined,
    artifacts: each(artifacts, artifactToProto),
    history: each(history, messageToProto),
  };
  return wrapped ? { [`${WRAPPERS[String(kind)]}`]: bare } : bare;
}

const messageFromProto: Reader = reshape(({ content }) => ({
  parts: readAll(content, partFromProto),
}));
const artifactFromProto = reshape(({ parts }) => ({ parts: readAll(parts, partFromProto) }));
const statusFromProto = reshape(({ message }) => ({ message: messageFromProto(message) }));
const taskOrEventFromProto = reshape(({ status, artifact, artifacts, history }) => ({
  status: statusFromProto(status),
  artifact: artifactFromProto(artifact),
  artifacts: readAll(artifacts, artifactFromProto),
  history: readAll(history, messageFromProto),
}));

/** Gives the result in 1.0's wrapper. */
export function resultFromProto(given: JsonObject): JsonObject {
  const json = membersOf(given);
  const message = json['message'] ?? json['msg'];
  if (message) return { message: messageFromProto(message) };
  const wrapper = Object.values(WRAPPERS).find((name) => json[name]);
  return { [wrapper ?? 'task']: taskOrEventFromProto(wrapper ? json[wrapper] : json) };
}
