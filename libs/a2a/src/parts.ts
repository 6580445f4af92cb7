import type { Artifact, ArtifactUpdate, Part } from './model.ts';

const isBareText = (part: Part): part is { text: string } =>
  part.text !== undefined && !part.metadata && !part.mediaType && !part.filename;

/** Whether these parts say nothing. */
export const isBlank = (parts: Part[]): boolean =>
  parts.every((part) => isBareText(part) && part.text === '');

/** Joins adjacent text parts that have nothing but their text. */
export function withTextJoined(parts: Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last && isBareText(last) && isBareText(part))
      joined[joined.length - 1] = { text: last.text + part.text };
    else joined.push(part);
  }
  return joined;
}

/** A2A wants a part in every artifact, and strict clients refuse one without. */
export const withSomePart = (artifact: Artifact): Artifact =>
  artifact.parts.length > 0 ? artifact : { ...artifact, parts: [{ text: '' }] };

function folded(first: ArtifactUpdate, second: ArtifactUpdate): ArtifactUpdate {
  const parts = [...first.artifact.parts, ...second.artifact.parts];
  const artifact = { ...first.artifact, ...second.artifact, parts };
  if (first.artifact.metadata && second.artifact.metadata)
    artifact.metadata = { ...first.artifact.metadata, ...second.artifact.metadata };
  const metadata = first.metadata ? { ...first.metadata, ...second.metadata } : second.metadata;
  return { ...first, artifact, metadata, lastChunk: second.lastChunk ?? first.lastChunk };
}

/**
 * Agents open and close artifacts with chunks that have no parts. What such a chunk says goes with
 * its neighbour or, if it has none, with an empty text.
 */
export function withoutEmptyChunks(chunks: ArtifactUpdate[]): ArtifactUpdate[] {
  const isEmpty = ({ artifact }: ArtifactUpdate): boolean => artifact.parts.length === 0;
  if (!chunks.some(isEmpty)) return chunks;
  const kept: ArtifactUpdate[] = [];
  for (const chunk of chunks) {
    const last = kept.at(-1);
    const continues = chunk.append && last?.artifact.artifactId === chunk.artifact.artifactId;
    if (last && continues && (isEmpty(last) || isEmpty(chunk)))
      kept[kept.length - 1] = folded(last, chunk);
    else kept.push(chunk);
  }
  const hasNews = ({ artifact, append, lastChunk, metadata }: ArtifactUpdate): boolean =>
    Boolean(artifact.parts.length > 0 || !append || lastChunk || metadata || artifact.metadata);
  return kept
    .filter(hasNews)
    .map((chunk) => ({ ...chunk, artifact: withSomePart(chunk.artifact) }));
}
