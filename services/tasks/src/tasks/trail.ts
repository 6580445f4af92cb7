import type { Artifact, JsonObject, Message } from '@handfast/a2a';
import type { Progress } from '@handfast/contracts';

/**
 * All that a task has been told, newest first. A new step shares the earlier ones, so adding it
 * costs the same however long the task has run.
 */
export interface Trail {
  progress: Progress;
  earlier: Trail | null;
}

export interface Content {
  history: Message[];
  artifacts: Artifact[];
  metadata?: JsonObject;
}

function stepsOf(trail: Trail | null): Progress[] {
  const steps: Progress[] = [];
  for (let step = trail; step; step = step.earlier) steps.push(step.progress);
  return steps.reverse();
}

function merged(objects: (JsonObject | undefined)[]): JsonObject | undefined {
  const given = objects.filter((object) => object !== undefined);
  return given.length > 1 ? Object.fromEntries(given.flatMap(Object.entries)) : given[0];
}

function joined(chunks: [Artifact, ...Artifact[]]): Artifact {
  if (chunks.length === 1) return chunks[0];
  const metadata = merged(chunks.map((chunk) => chunk.metadata));
  return {
    ...chunks.reduce((whole, chunk) => ({ ...whole, ...chunk })),
    ...(metadata && { metadata }),
    parts: chunks.flatMap(({ parts }) => parts),
  };
}

/** Puts a task's content together as the official SDK does, event metadata included. */
export function contentOf({ trail }: { trail: Trail | null }): Content {
  const history: Message[] = [];
  const said = new Set<string>();
  const chunksOf = new Map<string, [Artifact, ...Artifact[]]>();
  const metadata: (JsonObject | undefined)[] = [];
  for (const step of stepsOf(trail)) {
    for (const message of [...(step.history ?? []), step.status?.message]) {
      if (!message) continue;
      const isAgents = message.role === 'ROLE_AGENT';
      if (!isAgents || !said.has(message.messageId)) history.push(message);
      // Some agents stream by sending one message again and again, each time longer.
      else if (history.at(-1)?.messageId === message.messageId) history.splice(-1, 1, message);
      if (isAgents) said.add(message.messageId);
    }
    for (const change of step.artifacts ?? []) {
      const chunks = change.append ? chunksOf.get(change.artifact.artifactId) : undefined;
      if (chunks) chunks.push(change.artifact);
      else chunksOf.set(change.artifact.artifactId, [change.artifact]);
      metadata.push(change.metadata);
    }
    metadata.push(step.metadata);
  }
  return { history, artifacts: [...chunksOf.values()].map(joined), metadata: merged(metadata) };
}

/** The ids of the artifacts that have changed since the caller's latest message. */
export function latestArtifactIdsOf({ trail }: Trailed): Set<string> {
  const ids = new Set<string>();
  for (let step = trail; step; step = step.earlier) {
    const { history = [], artifacts = [] } = step.progress;
    if (history.some(({ role }) => role === 'ROLE_USER')) break;
    for (const { artifact } of artifacts) ids.add(artifact.artifactId);
  }
  return ids;
}

type Trailed = { trail: Trail | null };

/** Whether `stored` has gained the first of these steps since it was `earlier`. */
export function hasRecorded(
  stored: Trailed,
  earlier: Trailed,
  steps: Progress | Progress[],
): boolean {
  const progressOf = ({ trail }: Trailed): Progress[] => {
    const all = [];
    for (let link = trail; link; link = link.earlier) all.push(link.progress);
    return all.reverse();
  };
  const first = JSON.stringify([steps].flat()[0]);
  return progressOf(stored)
    .slice(progressOf(earlier).length)
    .some((step) => JSON.stringify(step) === first);
}
