// One turn of a conversation, reduced to what must be the same on every path: no ids and no times.
import { expect, vi } from 'vitest';
import type { Caller, Part, Said } from './callers.ts';

export interface Content {
  state: string;
  /** The parts of the status message. */
  message: Part[];
  artifacts: { name?: string; parts: Part[] }[];
  /** The text of the message, or else of the artifacts, since frameworks reply in either. */
  text: string;
  /** In a stream, each text as it arrived before the end. */
  pieces?: string[];
}

export interface Turn {
  taskId: string;
  contextId: string;
  content: Content;
}

const stateOf = ({ status }: any): string =>
  status.state.replace('TASK_STATE_', '').replace('_', '-').toLowerCase();
const isRunning = (task: any) => ['submitted', 'working'].includes(stateOf(task));
const textOf = (parts: Part[] = []) => parts.map(({ text }) => text ?? '').join('');

const isPlain = (part?: Part) => part?.text !== undefined && !part.metadata;

/** Leaves out 0.3's `kind`, and joins runs of text, whose cuts depend on how it was asked for. */
function partsOf(parts: any[] = []): Part[] {
  const joined: Part[] = [];
  for (const { kind, ...part } of parts) {
    if (isPlain(part) && isPlain(joined.at(-1))) joined.at(-1)!.text += part.text;
    else joined.push(part);
  }
  return joined;
}

function turnOf(task: any): Turn {
  // FastA2A's statuses have no message, so its question is the last one in the history.
  const asked = stateOf(task) === 'input-required' ? task.history?.at(-1) : undefined;
  const message = partsOf((task.status.message ?? asked)?.parts);
  const artifacts: Content['artifacts'] = (task.artifacts ?? []).map(({ name, parts }: any) => ({
    name,
    parts: partsOf(parts),
  }));
  const text = textOf(message) || textOf(artifacts.flatMap(({ parts }) => parts));
  const content = { state: stateOf(task), message, artifacts, text };
  return { taskId: task.id, contextId: task.contextId, content };
}

/** Sends, and takes the answer as it comes. */
export async function sent(caller: Caller, said: Said): Promise<Turn> {
  return turnOf(await caller.send(said, true));
}

/** Sends without waiting, and asks for the task until it has ended or needs something. */
export async function polled(caller: Caller, said: Said): Promise<Turn> {
  const { id } = await caller.send(said, false);
  async function settled() {
    const task = await caller.get(id);
    expect(task).not.toSatisfy(isRunning);
    return task;
  }
  return turnOf(await vi.waitFor(settled, { timeout: 30_000, interval: 50 }));
}

/** Streams, and builds the task from the events as A2A tells a client to. */
export async function streamed(caller: Caller, said: Said): Promise<Turn> {
  const known: any[] = (said.taskId && (await caller.get(said.taskId)).artifacts) || [];
  const artifacts = new Map(known.map((artifact) => [artifact.artifactId, artifact]));
  const pieces: string[] = [];
  let latest: any;
  for await (const event of caller.stream(said)) {
    if (event.status) latest = event;
    if (event.status && isRunning(event)) pieces.push(textOf(event.status.message?.parts));
    for (const artifact of event.artifact ? [event.artifact] : (event.artifacts ?? [])) {
      const earlier = event.append ? artifacts.get(artifact.artifactId) : undefined;
      const parts = [...(earlier?.parts ?? []), ...artifact.parts];
      artifacts.set(artifact.artifactId, { ...earlier, ...artifact, parts });
    }
    pieces.push(textOf(event.artifact?.parts));
  }
  const turn = turnOf({ id: latest.taskId, ...latest, artifacts: [...artifacts.values()] });
  return { ...turn, content: { ...turn.content, pieces: pieces.filter(Boolean) } };
}

/** The one departure that the manual allows: a completed task has its reply in both places. */
export function withReplyInBothPlaces(content: Content): Content {
  const { state, message, artifacts, pieces } = content;
  // A stream repeats nothing.
  if (state !== 'completed' || pieces) return content;
  return {
    ...content,
    message: message.length > 0 ? message : artifacts.at(-1)!.parts,
    artifacts: artifacts.length > 0 ? artifacts : [{ parts: message }],
  };
}
