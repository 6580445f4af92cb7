import type { DraftEffect } from '@handfast/contracts';
import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { call, type Input } from '../api/client.ts';
import { reasonOf } from '../audit/reasons.ts';
import { FirstRows } from '../parts/first-rows.tsx';
import { Direction } from '../parts/links.tsx';
import { Aside, RowLink } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { numberOf } from '../ui/words.ts';
import { archivedNoteOf, verdictOf } from './verdict.ts';

function whyOf({ becomes, rule }: DraftEffect['changes'][number]): string {
  if (becomes.decision === 'allow') return 'No guardrail would forbid it.';
  return rule?.text ?? reasonOf(becomes.reason);
}

function Effect({ effect }: { effect: DraftEffect }): ReactNode {
  const { calls, changes } = effect;
  if (calls === 0)
    return (
      <Empty title="There are no recorded calls to try it on">{archivedNoteOf(effect)[0]}</Empty>
    );
  const { tone, title, sentences } = verdictOf(effect);
  return (
    <>
      <Notice tone={tone} title={title}>
        {[...sentences, 'The comparison is with the guardrails that are enforced now.'].join(' ')}
      </Notice>
      {changes.length > 0 && (
        <FirstRows
          rows={changes}
          keyOf={({ example }) => example}
          columns={[
            {
              head: 'Between',
              cell: (change) => (
                <>
                  <RowLink to={`/audit/${change.example}`} newTab>
                    <Direction
                      {...change}
                      caller={change.caller === 'anonymous' ? null : change.caller}
                    />
                  </RowLink>
                  {change.error ? (
                    <div className="dim small">
                      <Written text={change.error} />
                    </div>
                  ) : (
                    <Aside>
                      <Written text={whyOf(change)} />
                    </Aside>
                  )}
                </>
              ),
            },
            {
              head: 'Would be',
              kind: 'end',
              cell: ({ becomes, error }) => (
                <Status
                  value={becomes.decision === 'allow' ? 'allowed' : 'denied'}
                  label={error ? 'Denied by an error' : undefined}
                />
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
          The recorded calls are decided again, as if this draft were enforced. Nothing is saved or
          delivered.
        </Empty>
      ) : (
        <Loaded query={trial}>{(effect) => <Effect effect={effect} />}</Loaded>
      )}
    </Panel>
  );
}
