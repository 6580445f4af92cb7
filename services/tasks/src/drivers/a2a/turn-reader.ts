import { isDeepStrictEqual } from 'node:util';
import {
  type ArtifactUpdate,
  endsStream,
  isBlank,
  isTerminal,
  MAX_PARTS,
  type Message,
  REPLY_ID,
  type StatusUpdate,
  type StreamEvent,
  type Task,
  type TaskState,
  withTextJoined,
} from '@handfast/a2a';

const statusOf = (state: TaskState, message?: Message): StreamEvent => ({
  statusUpdate: { status: { state, message } },
});

function chunkOf({ parts, metadata }: Message, append: boolean): StreamEvent {
  return { artifactUpdate: { artifact: { artifactId: REPLY_ID, parts, metadata }, append } };
}

function joined(messages: Message[]): Message | undefined {
  const [first, second] = messages;
  if (!first || !second) return first;
  const parts = withTextJoined(messages.flatMap((message) => message.parts));
  return { ...messages.reduce((whole, next) => ({ ...whole, ...next })), parts };
}

/**
 * Puts what an agent streams in one turn into the form that A2A lays down: one message, or a task
 * with updates of which the last ends the turn. Real agents stream a reply as many messages, send
 * messages inside a task, and send output after the status that ends it.
 */
export class TurnReader {
  /** Whether the agent has shown that it has a task for this turn. */
  private hasTask = false;
  /** Whether the turn has given an artifact with something in it. */
  private hasOutput = false;
  private state: TaskState = 'TASK_STATE_WORKING';
  private readonly artifactIds = new Set<string>();
  /** The messages since the agent last gave anything else to read. */
  private said: Message[] = [];
  /** How many of those have been passed on. */
  private shown = 0;
  /** An empty message, or the caller's own, which is the answer if there is no other. */
  private blank: Message | undefined;
  /** The status that ends the turn, until it is clear that nothing follows it. */
  private ending: StatusUpdate | undefined;
  private isAfterMessage = false;
  /** Set from when a message closes a task's stream until the task moves, with how it then stood. */
  private lastWords: { at: number; stood?: Pick<Task, 'status' | 'artifacts'> } | undefined;

  /** Under a redaction, messages in a row are passed on as one, so that no match is split. */
  constructor(
    private readonly redacts: boolean,
    private readonly sentId?: string,
  ) {}

  /** Whether something is kept back that a pause would release. */
  get isHolding(): boolean {
    return this.ending !== undefined || (this.shown < this.said.length && !this.redacts);
  }

  /** Whether all that has come is the single message that A2A allows in place of a task. */
  get hasLoneMessage(): boolean {
    return !this.hasTask && (this.said.length === 1 || (this.said.length === 0 && !!this.blank));
  }

  /** Whether a message has closed the task's stream. The official SDKs take that for its end. */
  get hasLastWords(): boolean {
    return this.lastWords !== undefined;
  }

  /** How long the task has stood still since its last words. */
  get stillForMs(): number {
    return this.lastWords ? Date.now() - this.lastWords.at : 0;
  }

  read(event: StreamEvent): StreamEvent[] {
    this.watchForLife(event);
    if ('message' in event) return this.message(event.message);
    if ('task' in event) return this.task(event.task);
    if ('statusUpdate' in event) return this.status(event.statusUpdate);
    if ('artifactUpdate' in event) return this.chunk(event.artifactUpdate);
    return this.ending ? this.pause() : [...this.pause(), event];
  }

  /** Nothing has come for a moment, or the connection has broken. */
  pause(): StreamEvent[] {
    const { ending } = this;
    if (!ending) return this.redacts ? [] : this.asProgress();
    this.ending = undefined;
    return this.finish(ending.status, (status) => ({ statusUpdate: { ...ending, status } }));
  }

  /** The agent has closed the stream. A task that is not at its end is left to be followed. */
  end(): StreamEvent[] {
    if (this.hasTask && this.isAfterMessage && this.said.length > 0)
      this.lastWords ??= { at: Date.now() };
    if (this.hasTask) return this.ending ? this.pause() : this.asProgress();
    if (this.said.length > 1) return [statusOf('TASK_STATE_COMPLETED')];
    const message = this.said[0] ?? this.blank;
    return message ? [{ message }] : [];
  }

  /** Completes the task with its last words. */
  settle(): StreamEvent[] {
    this.ending = { status: { state: 'TASK_STATE_COMPLETED' } };
    return this.pause();
  }

  private watchForLife(event: StreamEvent): void {
    this.isAfterMessage = 'message' in event;
    if (this.lastWords && 'task' in event) {
      const { status, artifacts } = event.task;
      this.lastWords.stood ??= { status, artifacts };
      if (isDeepStrictEqual(this.lastWords.stood, { status, artifacts })) return;
    }
    this.lastWords = undefined;
  }

  private message(message: Message): StreamEvent[] {
    const isEcho = message.role === 'ROLE_USER' && message.messageId === this.sentId;
    if (isEcho || isBlank(message.parts)) {
      this.blank = message;
      return [];
    }
    const count = this.said.push(message);
    if (this.hasTask) return this.redacts ? [] : this.asProgress();
    if (count === 1) return [];
    // With a second message, it is clear that they are the chunks of a reply.
    const [first = message] = this.said;
    const opening = [...(this.shown === 0 ? [statusOf(this.state)] : []), chunkOf(first, false)];
    this.shown = count;
    this.hasOutput = true;
    return [...(count === 2 ? opening : []), chunkOf(message, true)];
  }

  private task(task: Task): StreamEvent[] {
    const { status, artifacts = [] } = task;
    const known = this.artifactIds.size;
    for (const { artifactId, parts } of artifacts)
      if (!isBlank(parts)) this.artifactIds.add(artifactId);
    // Those of an opening snapshot are from earlier turns.
    const isOpening = !this.hasTask && !endsStream(status.state);
    if (this.artifactIds.size > known && !isOpening) this.hasOutput = true;
    this.hasTask = true;
    const earlier = this.ending?.status;
    if (earlier && !endsStream(status.state)) return [];
    if (!endsStream(status.state)) return [...this.asProgress(), { task }];
    const before = this.ending?.metadata;
    this.ending = undefined;
    const metadata = before ? { ...before, ...task.metadata } : task.metadata;
    const state = earlier && isTerminal(earlier.state) ? earlier.state : status.state;
    const last = { state, message: status.message ?? earlier?.message };
    return this.finish(last, (whole) => ({ task: { ...task, metadata, status: whole } }));
  }

  private status(update: StatusUpdate): StreamEvent[] {
    const { state, message } = update.status;
    const { ending } = this;
    this.hasTask = true;
    if (ending && (isTerminal(ending.status.state) || ending.status.state === state)) {
      if (ending.status.state === state && message) this.ending = update;
      return [];
    }
    // A question that the agent does not wait to have answered was only progress.
    const passed = ending?.status.message ? [statusOf(this.state, ending.status.message)] : [];
    this.ending = endsStream(state) ? update : undefined;
    if (this.ending) return passed;
    const earlier = [...passed, ...this.asProgress()];
    this.state = state;
    if (message) this.forgetMessages();
    return [...earlier, { statusUpdate: update }];
  }

  private chunk(update: ArtifactUpdate): StreamEvent[] {
    const { artifactId, parts } = update.artifact;
    // An empty chunk closes an artifact. It is never meant to take the place of what is there.
    const append = update.append || (isBlank(parts) && this.artifactIds.has(artifactId));
    this.hasTask = true;
    const earlier = this.asProgress();
    if (!isBlank(parts)) {
      this.artifactIds.add(artifactId);
      this.hasOutput = true;
      this.forgetMessages();
    }
    return [...earlier, { artifactUpdate: append ? { ...update, append } : update }];
  }

  /** If the turn ends with no other question or reply, its last messages were that. */
  private finish(
    status: StatusUpdate['status'],
    eventOf: (status: StatusUpdate['status']) => StreamEvent,
  ): StreamEvent[] {
    const isWanting =
      status.state === 'TASK_STATE_INPUT_REQUIRED' ||
      (status.state === 'TASK_STATE_COMPLETED' && !this.hasOutput);
    const answer = isWanting && !status.message ? joined(this.said) : undefined;
    const isAnswer = answer && answer.parts.length <= MAX_PARTS;
    const events = isAnswer
      ? [eventOf({ ...status, message: answer })]
      : [...this.asProgress(), eventOf(status)];
    this.forgetMessages();
    return events;
  }

  private asProgress(): StreamEvent[] {
    const waiting = this.said.slice(this.shown);
    this.shown = this.said.length;
    const whole = joined(waiting);
    if (!whole) return [];
    return Array.from({ length: Math.ceil(whole.parts.length / MAX_PARTS) }, (_, index) => {
      const parts = whole.parts.slice(index * MAX_PARTS, (index + 1) * MAX_PARTS);
      return statusOf(this.state, { ...whole, parts });
    });
  }

  private forgetMessages(): void {
    [this.said, this.shown] = [[], 0];
  }
}
