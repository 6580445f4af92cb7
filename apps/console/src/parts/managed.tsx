import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { Notice } from '../ui/states.tsx';

interface Props {
  kind: 'agent' | 'agreement' | 'channel' | 'guardrail' | 'issuer';
  id: string;
  owner?: string;
  /** What the next run would undo, if not simply any change. */
  children?: ReactNode;
}

/** Warns of a thing that `apply` made. */
export function Managed({ children, ...thing }: Props): ReactNode {
  return (
    useRead('findInInventory', thing).data?.managed && (
      <Notice tone="wait" title="Managed by apply">
        {children ??
          'Its next run undoes any change that is made here, unless that is a stop or a removal. Change its file instead.'}
      </Notice>
    )
  );
}
