import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Notice } from '../ui/states.tsx';

/** For a draft of something that has changed meanwhile. Its save is refused until `insist`. */
export function Overtaken({ insist }: { insist: () => void }): ReactNode {
  return (
    <Notice tone="wait" title="Someone has changed it since you began">
      <Button size="xs" variant="default" mt="xs" onClick={insist}>
        Keep my draft, to replace theirs
      </Button>
    </Notice>
  );
}
