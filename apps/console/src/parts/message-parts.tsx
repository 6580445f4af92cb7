import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Json, Source, Written } from '../ui/text.tsx';
import { bytesOf, sizeOf, textIn } from './file-part.ts';

type Part = Partial<Record<'text' | 'raw' | 'url' | 'filename' | 'mediaType', string>> & {
  data?: unknown;
};

/** With no type, so that the browser saves the file and does not show or run it. */
function save(bytes: BlobPart, name: string): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function FilePart({ raw, url, filename, mediaType }: Part): ReactNode {
  const bytes = raw === undefined ? undefined : bytesOf(raw);
  const text = bytes ? textIn(bytes) : (url ?? raw);
  const about = [mediaType, bytes && sizeOf(bytes), url && 'a link, which is not followed here'];
  return (
    <div className="stack tight">
      <Group justify="space-between">
        <p>
          <b>{filename ? <Written text={filename} /> : 'A file with no name'}</b>{' '}
          <span className="dim">
            <Written text={about.filter(Boolean).join(', ')} />
          </span>
        </p>
        {bytes && (
          <Button variant="default" size="xs" onClick={() => save(bytes, filename ?? 'file')}>
            Save the file
          </Button>
        )}
      </Group>
      {text ? <Source text={text} /> : <p className="dim small">It holds no text to show.</p>}
    </div>
  );
}

/** A message's parts, each as inert text. No file is fetched, and no link is made. */
export function Parts({ parts }: { parts: Part[] }): ReactNode {
  return parts.map((part, index) => {
    if (typeof part.text === 'string') return <Source key={index} text={part.text} />;
    if (typeof (part.raw ?? part.url) === 'string') return <FilePart key={index} {...part} />;
    return <Json key={index} value={'data' in part ? part.data : part} />;
  });
}
