import type { Group } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Aside } from '../parts/list.tsx';
import { Written } from '../ui/text.tsx';
import { narrowingOf } from './words.ts';

export function GroupCell({ group }: { group: Group }): ReactNode {
  return (
    <>
      {group.owner}
      <Aside>
        <Written text={narrowingOf(group)} />
      </Aside>
    </>
  );
}
