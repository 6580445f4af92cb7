import type { ReactNode } from 'react';
import { Actor } from '../parts/actor.tsx';
import { pathWith } from '../parts/address.ts';
import { LinkIf } from '../parts/links.tsx';
import { Written } from '../ui/text.tsx';

/** An actor, address or end user, which leads to all that the record has of it. */
export function Searchable({
  as,
  text,
}: {
  as: 'by' | 'source' | 'user';
  text: string;
}): ReactNode {
  return (
    <LinkIf to={pathWith('/audit', { [as]: text })} needs="listRecords">
      {as === 'by' ? <Actor id={text} /> : <Written text={text} />}
    </LinkIf>
  );
}
