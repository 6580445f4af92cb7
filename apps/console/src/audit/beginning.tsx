import type { ReactNode } from 'react';
import { Written } from '../ui/text.tsx';
import { fullTimeOf } from '../ui/time.tsx';

/** Where the ledger begins, given its latest archive. */
export function Beginning({ until, file }: { until: string; file: string }): ReactNode {
  return (
    <>
      The ledger here begins at {fullTimeOf(until)}: older records are archived. The latest file is{' '}
      <Written text={file} />.
    </>
  );
}
