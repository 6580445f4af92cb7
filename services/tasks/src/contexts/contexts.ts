import { type Access, lineOf } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '../settings.ts';
import type { Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { aliasOf } from './aliases.projection.ts';
import { ContextStore } from './context-store.ts';
import {
  aliasDigestOf,
  asUuid,
  claimDigestOf,
  isGatewayId,
  isIdOf,
  isUnknownToAgents,
  literalDigestOf,
  renamed,
  unwrap,
} from './ids.ts';

const hasAnswered = ({ delivered, replica }: Task): boolean => delivered || replica === null;

/**
 * The id under which a runtime has a caller's conversation. A runtime keys its memory by that id,
 * and cannot tell our callers apart. So an id belongs to one line: that to which the agent
 * issued it, or else the first to use it there. Any other line's is renamed on the way in.
 */
@Injectable()
export class Contexts {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly store: ContextStore,
    private readonly tasks: TaskStore,
  ) {}

  /** For a runtime that issues no ids: a webhook, a worker or a DIDComm peer. */
  forRuntime({ access, contextId }: Task): Promise<string> {
    return this.claimed(access, contextId, (name) => name);
  }

  /** Gives nothing where the agent is to issue one. */
  async forAgent(task: Task): Promise<string | undefined> {
    const { access, contextId, remote, turn, claims } = task;
    if (remote?.contextId) return remote.contextId;
    const isNew = !remote && claims === 0 && turn?.message.contextId === undefined;
    if (isNew) return undefined;
    const issued = await this.issuedFor(task);
    if (issued) return issued;
    if (!isUnknownToAgents(contextId)) return this.claimed(access, contextId, asUuid);
    // A caller who does not wait has our id before the agent has given its own.
    await this.awaitOpening(task);
    return this.issuedFor(task);
  }

  /** Notes the id that an agent has given to the task's conversation. */
  remember(task: Task, issued: string): Promise<void> {
    return this.store.issue(aliasOf(task, issued));
  }

  private async issuedFor({ access, contextId }: Task): Promise<string | undefined> {
    const alias = await this.store.aliasOf(aliasDigestOf(access, contextId));
    return alias?.owner === lineOf(access) ? unwrap(access, contextId, alias.wrapped) : undefined;
  }

  private async claimed(
    access: Access,
    contextId: string,
    reshape: (name: string) => string,
  ): Promise<string> {
    if (isIdOf(access, contextId)) return contextId;
    if (isGatewayId(contextId)) return renamed(access, contextId);
    const [usual, literal] = [claimDigestOf(access, contextId), literalDigestOf(access, contextId)];
    const digest = literal !== usual && (await this.store.isClaimed(literal)) ? literal : usual;
    const { owner, claimed_at } = await this.store.claim({ digest, owner: lineOf(access) });
    if (owner === lineOf(access)) return contextId;
    // Conversations from 0.1.0 keep the name under which the agent has them.
    return claimed_at ? reshape(renamed(access, contextId)) : renamed(access, contextId);
  }

  private async awaitOpening({ id, access, contextId }: Task): Promise<void> {
    const row = { id, line: lineOf(access), context_digest: sha256(contextId) };
    const openingId = await this.store.runningBefore(row);
    const opening = openingId && (await this.tasks.load(openingId));
    const waitMs = this.settings.HANDFAST_TASK_TIMEOUT;
    if (opening) await this.tasks.until(opening, hasAnswered, waitMs, { isStale: true });
  }
}
