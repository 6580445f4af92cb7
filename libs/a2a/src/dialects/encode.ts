import { isObject } from '../json.ts';
import {
  type Artifact,
  endsStream,
  type Message,
  type Part,
  type Task,
  type TaskStatus,
  type Update,
} from '../model.ts';
import type { Dialect } from './dialect.ts';

function legacyPart({ text, raw, url, data, mediaType, filename, metadata }: Part): object {
  if (text !== undefined) return { kind: 'text', text, metadata };
  if (data === undefined) {
    return {
      kind: 'file',
      file: { bytes: raw, uri: url, mimeType: mediaType, name: filename },
      metadata,
    };
  }
  if (isObject(data)) return { kind: 'data', data, metadata };
  return { kind: 'data', data: { value: data }, metadata: { ...metadata, data_part_compat: true } };
}

function legacyMessage(message: Message): object {
  const role = message.role === 'ROLE_USER' ? 'user' : 'agent';
  return { kind: 'message', ...message, role, parts: message.parts.map(legacyPart) };
}

function legacyArtifact(artifact: Artifact): object {
  return { ...artifact, parts: artifact.parts.map(legacyPart) };
}

function legacyStatus({ state, message, timestamp }: TaskStatus): object {
  return {
    state: state.slice('TASK_STATE_'.length).toLowerCase().replace('_', '-'),
    message: message && legacyMessage(message),
    timestamp,
  };
}

export function encodeMessage(message: Message, dialect: Dialect): object {
  return dialect === '0.3' ? legacyMessage(message) : message;
}

/** An event of a stream. */
export function encodeUpdate(update: Update, dialect: Dialect): object {
  if (dialect !== '0.3') return update;
  if ('artifactUpdate' in update) {
    const { artifact, ...event } = update.artifactUpdate;
    return { kind: 'artifact-update', ...event, artifact: legacyArtifact(artifact) };
  }
  const { status, ...event } = update.statusUpdate;
  return {
    kind: 'status-update',
    ...event,
    status: legacyStatus(status),
    final: endsStream(status.state),
  };
}

/** A bare task. */
export function encodeTask(task: Task, dialect: Dialect): object {
  if (dialect !== '0.3') return task;
  return {
    kind: 'task',
    ...task,
    status: legacyStatus(task.status),
    artifacts: task.artifacts?.map(legacyArtifact),
    history: task.history?.map(legacyMessage),
  };
}
