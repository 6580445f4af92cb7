import type { ReactNode } from 'react';
import { Json, Source } from '../ui/text.tsx';

/** A message's parts, each as inert text. No file is fetched, and no link is made. */
export function Parts({ parts }: { parts: object[] }): ReactNode {
  return parts.map((part, index) =>
    'text' in part && typeof part.text === 'string' ? (
      <Source key={index} text={part.text} />
    ) : (
      <Json key={index} value={'data' in part ? part.data : part} />
    ),
  );
}
