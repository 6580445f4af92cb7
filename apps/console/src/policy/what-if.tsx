import type { DraftEffect } from '@handfast/contracts';
import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { call, type Input } from '../api/client.ts';
import { Direction } from '../parts/links.tsx';
import { Aside, RowLink } from '../parts/list.tsx';
import { Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { countOf, numberOf, sentenceOf } from '../ui/words.ts';

function Effect({ effect }: { effect: DraftEffect }): ReactNode {
  const { calls, more, newlyDenied, newlyAllowed, erased, undecidable, changes } = effect;
  if (calls === 0) return <Empty title="There are no recorded calls to try it on" />;
  const looked = `${more ? 'the latest ' : ''}${countOf(calls, 'call')}`;
  const changed = newlyDenied + newlyAllowed;
  return (
    <>
      <Notice
        tone={changed > 0 ? 'wait' : 'good'}
        title={`It would change ${changed > 0 ? numberOf(changed) : 'none'} of ${looked}`}
      >
        {changed > 0 &&
          `${numberOf(newlyDenied)} would be denied, and ${numberOf(newlyAllowed)} allowed. `}
        {erased + undecidable > 0 &&
          `${numberOf(erased + undecidable)} could not be tried, for lack of their inputs.`}
      </Notice>
      {changes.length > 0 && (
        <Table
          rows={changes}
          keyOf={({ example }) => example}
          columns={[
            {
              head: 'Between',
              cell: (change) => (
                <>
                  <RowLink to={`/audit/${change.example}`} newTab>
                    <Direction {...change} />
                  </RowLink>
                  <Aside>
                    <Written text={change.rule?.text ?? sentenceOf(change.becomes.reason)} />
                  </Aside>
                </>
              ),
            },
            {
              head: 'Would be',
              kind: 'end',
              cell: ({ becomes }) => (
                <Status value={becomes.decision === 'allow' ? 'allowed' : 'denied'} />
              ),
            },
            { head: 'Calls', kind: 'end', cell: (change) => numberOf(change.calls) },
          ]}
        />
      )}
    </>
  );
}

/** It runs only when asked, and an answer is never shown beside another draft than its own. */
export function WhatIf({
  draft,
  isValid,
}: {
  draft: Input<'tryDraft'>;
  isValid: boolean;
}): ReactNode {
  const trial = useQuery({
    queryKey: ['trial', draft],
    queryFn: ({ signal }) => call('tryDraft', draft, signal),
    enabled: false,
    retry: false,
    gcTime: 0,
  });
  return (
    <Panel
      title="What it would change"
      flush
      actions={
        <Button
          size="xs"
          variant="default"
          disabled={!isValid}
          loading={trial.isFetching}
          onClick={() => void trial.refetch()}
        >
          Try on past calls
        </Button>
      }
    >
      {trial.isPending && !trial.isFetching ? (
        <Empty title="Not tried yet">
          The recorded calls are decided again under this draft. Nothing is saved or delivered.
        </Empty>
      ) : (
        <Loaded query={trial}>{(effect) => <Effect effect={effect} />}</Loaded>
      )}
    </Panel>
  );
}
