import {
  type Artifact,
  type ArtifactUpdate,
  isActive,
  type Message,
  type Task,
  type TaskState,
  type TaskStatus,
  type Update,
} from '@handfast/a2a';
import type { Obligation } from '@handfast/arp';
import {
  ContentFilter,
  MAX_INSPECTED_LENGTH,
  type Recipient,
  TOO_LONG,
  withheld,
} from './content-filter.ts';
import { dutiesOf } from './duties.ts';

export type { Recipient };

/** An artifact's chunks so far, as one. Past the limit they are dropped, and so are the rest. */
interface Buffered {
  update: ArtifactUpdate;
  length: number;
  overflowed: boolean;
}

const hasText = ({ parts }: Artifact): boolean => parts.some(({ text }) => text !== undefined);

/** After any other end, an artifact may stop in the middle of a match. */
const isWhole = (state: TaskState): boolean =>
  state === 'TASK_STATE_COMPLETED' || state === 'TASK_STATE_INPUT_REQUIRED';

/**
 * All that a runtime says in one turn, as its caller may see it. A redaction must see an artifact's
 * text whole, so text is kept back until its last chunk. Data needs no such wait.
 */
export class ReplyFilter {
  private readonly buffers = new Map<string, Buffered>();
  private bufferedLength = 0;

  private constructor(private readonly content: ContentFilter) {}

  /** Gives nothing if the obligations leave replies alone. */
  static of(obligations: Obligation[], recipient: Recipient): ReplyFilter | undefined {
    if (obligations.length === 0) return undefined;
    const content = new ContentFilter(dutiesOf(obligations).gateway, recipient);
    return content.isIdle ? undefined : new ReplyFilter(content);
  }

  get redacts(): boolean {
    return this.content.redacts;
  }

  message(message: Message): Message {
    return this.content.message(message);
  }

  prose(text: string): string {
    return this.content.prose(text);
  }

  /** A snapshot, which supersedes the chunks before it. Those that follow may continue it. */
  task(task: Task): Task {
    const { artifacts = [], history, metadata, status } = task;
    const shown = artifacts.flatMap((artifact) => {
      this.take(artifact.artifactId);
      if (isWhole(status.state)) return this.content.artifact(artifact);
      return this.chunk({ artifact }).map((update) => update.artifact);
    });
    return {
      ...task,
      status: this.status(status),
      artifacts: shown,
      history: history?.filter(({ role }) => role === 'ROLE_AGENT').map((one) => this.message(one)),
      metadata: this.content.metadata(metadata),
    };
  }

  updates(updates: Update[]): Update[] {
    return updates.flatMap((update): Update[] => {
      if ('artifactUpdate' in update)
        return this.chunk(update.artifactUpdate).map((artifactUpdate) => ({ artifactUpdate }));
      const { status, metadata } = update.statusUpdate;
      const ended = isActive(status.state) || !isWhole(status.state) ? [] : this.buffers.keys();
      return [
        ...[...ended].map((id) => ({ artifactUpdate: this.release(id) })),
        {
          statusUpdate: { status: this.status(status), metadata: this.content.metadata(metadata) },
        },
      ];
    });
  }

  private status(status: TaskStatus): TaskStatus {
    return { ...status, message: status.message && this.message(status.message) };
  }

  private chunk(update: ArtifactUpdate): ArtifactUpdate[] {
    const { artifact, append, lastChunk } = update;
    const id = artifact.artifactId;
    if (!append) this.take(id);
    if (!this.buffers.has(id) && !(this.redacts && hasText(artifact))) return [this.shown(update)];
    this.add(update);
    return lastChunk ? [this.release(id)] : [];
  }

  private add(update: ArtifactUpdate): void {
    const { artifactId } = update.artifact;
    const earlier = this.take(artifactId);
    const length = (earlier?.length ?? 0) + JSON.stringify(update).length;
    const { append } = earlier?.update ?? update;
    if (earlier?.overflowed || this.bufferedLength + length > MAX_INSPECTED_LENGTH) {
      const emptied = { append, artifact: { artifactId, parts: [] } };
      this.buffers.set(artifactId, { update: emptied, length: 0, overflowed: true });
      return;
    }
    const before = earlier?.update;
    const parts = before?.artifact.parts ?? [];
    for (const part of update.artifact.parts) parts.push(part);
    const metadata = merged(before?.artifact.metadata, update.artifact.metadata);
    const artifact = { ...before?.artifact, ...update.artifact, parts, metadata };
    const joined = { append, artifact, metadata: merged(before?.metadata, update.metadata) };
    this.buffers.set(artifactId, { update: joined, length, overflowed: false });
    this.bufferedLength += length;
  }

  private take(id: string): Buffered | undefined {
    const buffered = this.buffers.get(id);
    this.buffers.delete(id);
    this.bufferedLength -= buffered?.length ?? 0;
    return buffered;
  }

  private release(id: string): ArtifactUpdate {
    const { update, overflowed } = this.take(id) as Buffered;
    const whole = { ...update, lastChunk: true };
    if (!overflowed) return this.shown(whole);
    return { ...whole, artifact: { ...update.artifact, parts: [withheld(TOO_LONG)] } };
  }

  private shown({ artifact, append, lastChunk, metadata }: ArtifactUpdate): ArtifactUpdate {
    return {
      artifact: this.content.artifact(artifact),
      append,
      lastChunk,
      metadata: this.content.metadata(metadata),
    };
  }
}

function merged(earlier: Task['metadata'], later: Task['metadata']): Task['metadata'] {
  return earlier && later ? { ...earlier, ...later } : (later ?? earlier);
}
