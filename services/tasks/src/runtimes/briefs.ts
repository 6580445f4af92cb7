import type { Message } from '@handfast/a2a';
import type { Turn } from '@handfast/contracts';
import { type ArpRequest, arpRequestOf, STATEMENT_HEADER } from '@handfast/contracts/runtime';
import { Injectable } from '@nestjs/common';
import type { Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { authorize, passedOn } from '../drivers/outgoing.ts';
import { Contexts } from '../contexts/contexts.ts';
import type { Hosted } from './runtimes.ts';
import { Statements } from './statements.ts';

/** Names a task's latest turn to a webhook or a worker. */
export const turnIdOf = ({ id, decisionId }: Task): string => `${id}/${decisionId}`;

/** What a runtime is given with a turn. */
@Injectable()
export class Briefs {
  constructor(
    private readonly store: TaskStore,
    readonly contexts: Contexts,
    readonly statements: Statements,
  ) {}

  async headers(task: Task, hosted: Hosted): Promise<Record<string, string>> {
    const { runtime, link } = hosted;
    await authorize(link);
    return {
      ...passedOn(task, runtime.kind === 'worker' ? [] : runtime.forwardHeaders),
      [STATEMENT_HEADER]: await this.statements.for(task, hosted),
    };
  }

  /** The message as it was sent, with each id that names something of ours put as the runtime knows it. */
  async a2aMessage(task: Task, message: Message): Promise<Message> {
    const { remote, turn } = task;
    const { sub: user, issuer: userIssuer } = turn?.permit?.user ?? {};
    const access = { ...task.access, user, userIssuer };
    const referenced: string[] = [];
    // One at a time, since each may be large.
    for (const id of message.referenceTaskIds ?? []) {
      const known = (await this.store.loadFor(access, id))?.remote?.taskId;
      if (known !== undefined) referenced.push(known);
    }
    return {
      ...message,
      taskId: remote?.taskId,
      contextId: await this.contexts.forAgent(task),
      referenceTaskIds: message.referenceTaskIds && referenced,
    };
  }

  async arpRequest(task: Task, { message, permit }: Turn): Promise<ArpRequest> {
    const { id: taskId, decisionId: id, access, turnAt: sentAt } = task;
    const contextId = await this.contexts.forRuntime(task);
    return arpRequestOf(message, { id, access, taskId, contextId, sentAt, action: permit?.action });
  }
}
