// Over HTTP+JSON, A2A 0.3 sends the JSON of its Protobuf messages, which is neither the JSON of its
// own JSON-RPC binding nor that of 1.0.
import { isObject, type JsonObject } from '../json.ts';
import type { Message, Part } from '../model.ts';

function toProtoPart({ text, raw, url, data, mediaType, filename, metadata }: Part): object {
  if (text !== undefined) return { text, metadata };
  if (data !== undefined)
    return { data: { data: isObject(data) ? data : { value: data } }, metadata };
  const file = { fileWithBytes: raw, fileWithUri: url, mimeType: mediaType, name: filename };
  return { file, metadata };
}

export function toProtoMessage({ parts, referenceTaskIds: _, ...message }: Message): object {
  return { ...message, content: parts.map(toProtoPart) };
}

type Reader = (json: unknown) => unknown;

const object =
  (change: (json: JsonObject) => JsonObject): Reader =>
  (json) =>
    isObject(json) ? { ...json, ...change(json) } : json;

const each = (list: unknown, read: Reader): unknown =>
  Array.isArray(list) ? list.map(read) : list;

const part = object(({ file, data }) =>
  isObject(file)
    ? { file: { ...file, bytes: file['fileWithBytes'], uri: file['fileWithUri'] } }
    : { data: isObject(data) ? (data['data'] ?? {}) : data },
);
const message = object(({ content }) => ({ parts: each(content, part) }));
const artifact = object(({ parts }) => ({ parts: each(parts, part) }));
const status = object((json) => ({
  state: json['state'] === 'TASK_STATE_CANCELLED' ? 'TASK_STATE_CANCELED' : json['state'],
  message: message(json['message']),
}));
const task = object((json) => ({
  status: status(json['status']),
  artifacts: each(json['artifacts'], artifact),
  history: each(json['history'], message),
}));
const event = object((json) => ({
  status: status(json['status']),
  artifact: artifact(json['artifact']),
}));

/** A result in 1.0's wrapper, near enough to 1.0 for the usual decoder. */
export function fromProtoResult(json: JsonObject): JsonObject {
  if (json['statusUpdate']) return { statusUpdate: event(json['statusUpdate']) };
  if (json['artifactUpdate']) return { artifactUpdate: event(json['artifactUpdate']) };
  if (json['message']) return { message: message(json['message']) };
  return { task: task(json['task'] ?? json) };
}
