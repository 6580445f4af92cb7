import {
  type Dialect,
  encodeTask,
  type Task,
  withHistoryLength,
  withReplyInBoth,
} from '@handfast/a2a';
import type { Access, Refusal } from '@handfast/contracts';
import type { RequestParties } from './parties.ts';
import { refusalErrorOf } from './refusals.ts';

export interface CallContext extends RequestParties {
  dialect: Dialect;
  isJsonRpc: boolean;
  extensions: string[];
  /** The connection whose share the request uses, unless it is a stranger's. */
  share: string | undefined;
}

/** Where a stream goes on after its first event. */
export interface Position {
  access: Access;
  taskId: string;
  contextId: string | undefined;
  version: number;
  pairUrl: string;
}

export interface Answer {
  /** For a stream, its first event. */
  result: object | null;
  /** The task's state, if the result is one. */
  state?: string;
  /** `WWW-Authenticate`, for a result that asks for a token although it is no error. */
  challenge?: string;
  follow?: Position;
}

/** A bare task. */
export function present(task: Task, historyLength: number | undefined, dialect: Dialect): object {
  return encodeTask(withHistoryLength(withReplyInBoth(task), historyLength), dialect);
}

/** Throws a refusal as the error that every method but a send gives. */
export function admitted<Reply extends object>(
  reply: Reply | { refusal: Refusal },
  { identity }: CallContext,
): Reply {
  if ('refusal' in reply) throw refusalErrorOf(reply.refusal, identity.pairUrl);
  return reply;
}
