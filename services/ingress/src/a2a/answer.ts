import {
  type Dialect,
  encodeTask,
  type Task,
  withHistoryLength,
  withReplyInBoth,
} from '@handfast/a2a';
import type { Access, Refusal } from '@handfast/contracts';
import type { Caller } from '../callers/callers.ts';
import { refusalErrorOf } from './refusals.ts';

export interface CallContext extends Caller {
  /** The request's headers that go on to the callee with a message. */
  passedHeaders: () => Promise<Record<string, string> | undefined>;
  /** The `Host` header, which chooses among the gateway's URLs. */
  host: string | undefined;
  /** Set on a per-peer endpoint. */
  peerCard: ((isLegacy: boolean) => Promise<object>) | undefined;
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
  pairUrl: string | undefined;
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

/** At a per-peer endpoint the identity is the caller's own, and it cannot pair with itself. */
export function pairUrlFor({ identity, peerCard }: CallContext): string | undefined {
  return peerCard ? undefined : identity.pairUrl;
}

/** Throws a refusal as the error that every method but a send gives. */
export function admitted<Reply extends object>(
  reply: Reply | { refusal: Refusal },
  context: CallContext,
): Reply {
  if ('refusal' in reply) throw refusalErrorOf(reply.refusal, pairUrlFor(context));
  return reply;
}
