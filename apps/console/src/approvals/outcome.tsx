import type { Approval } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useMay } from '../api/may.ts';
import { Searchable } from '../audit/search-links.tsx';
import { Time } from '../ui/time.tsx';

type Settlement = Pick<Approval, 'status' | 'settledAt' | 'settledBy'>;

/** What has become of a held call, in a sentence. */
export function Outcome({ status, settledAt, settledBy }: Settlement): ReactNode {
  if (status === 'pending') return 'It waits for an answer, and has not been delivered.';
  if (status === 'expired') return 'Nobody answered in time, so it was not delivered.';
  if (status === 'withdrawn') return 'Its task ended before anyone answered.';
  return (
    <>
      {status === 'approved' ? 'Approved' : 'Refused'}
      {settledBy && (
        <>
          {' by '}
          <Searchable as="by" text={settledBy} />
        </>
      )}
      , <Time at={settledAt ?? ''} />.{status === 'refused' && ' It was not delivered.'}
    </>
  );
}

/** Absent for those who may not open it, such as the caller's owner. */
export function HeldCallLink({ id }: { id: string }): ReactNode {
  return useMay('showApproval', { id }) && <Link href={`/approvals/${id}`}>See the held call</Link>;
}
