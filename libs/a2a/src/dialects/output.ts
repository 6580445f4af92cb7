import { createHash } from 'node:crypto';
import { digitsOf } from '@handfast/json';
import { isObject, type JsonObject } from '../json.ts';
import { MAX_PARTS, Part } from '../model.ts';
import { withTextJoined } from '../parts.ts';
import { each, partFrom, type Reader, reshape, roleFrom, stateFrom } from './decode.ts';
import { flagFrom } from './spelling.ts';

// What an agent says is read more generously than a request. A caller can mend a refused request,
// but the agent has done its work, and to refuse the answer for its form would lose that.

const CONTENTS = ['text', 'raw', 'url', 'data'];
const NO_STATE = ['TASK_STATE_UNSPECIFIED', 'TASK_STATE_UNKNOWN'];

const idFrom = (id: unknown): unknown =>
  typeof id === 'number' ? String(id) : (digitsOf(id) ?? id);

const idsFrom = ({ taskId, contextId }: JsonObject): JsonObject => ({
  taskId: idFrom(taskId),
  contextId: idFrom(contextId),
});

/** A writer that leaves out empty values turns an empty text into a part with no content. */
function outputPartFrom(json: unknown): unknown[] {
  const part = partFrom(json);
  if (!isObject(part) || CONTENTS.some((name) => name in part)) return [part];
  const given = json as JsonObject;
  if (given['data'] === null && !('text' in given)) return [{ ...part, data: null }];
  const { kind: _, type: __, mediaType: ___, metadata, ...unknown } = part;
  if (Object.keys(unknown).length > 0) return [part];
  return metadata ? [{ ...part, text: '' }] : [];
}

const partsFrom = (parts: unknown = []): unknown =>
  Array.isArray(parts) ? parts.flatMap(outputPartFrom) : parts;

/** Some agents make a part of each token, and so pass the limit on a message's parts. */
function fewerIfTooMany(parts: unknown): unknown {
  if (!Array.isArray(parts) || parts.length <= MAX_PARTS) return parts;
  const isValid = parts.every((part) => Part.safeParse(part).success);
  return isValid ? withTextJoined(parts as Part[]) : parts;
}

/** The same each time that the message is read, so that a poll does not repeat it. */
const standInId = (parts: unknown): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

export const outputMessageFrom = reshape((json) => {
  const parts = fewerIfTooMany(partsFrom(json['parts']));
  return {
    ...idsFrom(json),
    messageId: idFrom(json['messageId']) ?? standInId(parts),
    role: roleFrom(json['role']) === 'ROLE_USER' ? 'ROLE_USER' : 'ROLE_AGENT',
    parts,
  };
});

const hasNoParts = (json: unknown): boolean =>
  isObject(json) && Array.isArray(json['parts']) && json['parts'].length === 0;

/** Some agents put a message with no parts in a status or a history. */
function unlessBlank(json: unknown): unknown {
  const message = outputMessageFrom(json);
  return hasNoParts(message) ? undefined : message;
}

const artifactFrom = (json: unknown, index = 0): unknown =>
  reshape(({ artifactId, parts }) => ({
    artifactId: idFrom(artifactId) ?? `artifact-${index}`,
    parts: partsFrom(parts),
  }))(json);

const statusFrom = reshape(({ state: given = 0, message, timestamp }) => {
  const state = stateFrom(given);
  return {
    state: NO_STATE.some((none) => none === state) ? 'TASK_STATE_WORKING' : state,
    message: unlessBlank(message),
    timestamp: typeof timestamp === 'string' ? timestamp : undefined,
  };
});

export const taskFrom: Reader = reshape(({ id, contextId, status = {}, artifacts, history }) => ({
  id: idFrom(id),
  contextId: idFrom(contextId),
  status: statusFrom(status),
  artifacts: each(artifacts, artifactFrom),
  history: Array.isArray(history) ? history.flatMap((one) => unlessBlank(one) ?? []) : history,
}));

export const statusUpdateFrom: Reader = reshape((json) => ({
  ...idsFrom(json),
  status: statusFrom(json['status']),
}));

export const artifactUpdateFrom: Reader = reshape((json) => {
  const { artifact, append, lastChunk } = json;
  // Chunks without an id all get the same one, and must not replace each other.
  const isNamed = isObject(artifact) && (artifact['artifactId'] ?? artifact['artifact_id']);
  return {
    ...idsFrom(json),
    artifact: artifactFrom(artifact),
    append: isNamed ? flagFrom(append) : true,
    lastChunk: flagFrom(lastChunk),
  };
});
