import type { AuditItem } from '@handfast/contracts';
import { Drawer } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Input } from '../api/client.ts';
import { Between, ConnectionLink, Direction, Party, TaskLink } from '../parts/links.tsx';
import { Aside, Folded, List, RowLink } from '../parts/list.tsx';
import { stateOf } from '../tasks/states.ts';
import { Facts } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Json, Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { countOf, sentenceOf } from '../ui/words.ts';

/** The members of an event's data that are text. */
function wordsOf({ data }: AuditItem): Partial<Record<string, string>> {
  const { terms } = data as { terms?: { audience: string; subject: string } };
  const all = { caller: terms?.audience, callee: terms?.subject, ...data };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => typeof value === 'string'));
}

function titleOf({ kind, type, data }: AuditItem): string {
  if (kind === 'decision') return 'Call';
  if (kind === 'count') return countOf(Number(data.count), 'more call');
  if (kind === 'read') return `${countOf(Number(data.count), 'read')} by ${String(data.method)}`;
  return sentenceOf(type).replace('Api ', 'API ').replace('Principal ', 'Owner ');
}

function About({ record }: { record: AuditItem }): ReactNode {
  const { caller = null, callee, name, agent, agentId, id } = wordsOf(record);
  if (callee) return <Direction caller={caller} callee={callee} />;
  if (record.connectionId) return <Between connectionId={record.connectionId} />;
  if (agent && !name && !id) return <Party did={agent} />;
  return (
    <Aside>
      <Written text={name ?? agentId ?? id ?? ''} />
    </Aside>
  );
}

function Result({ record }: { record: AuditItem }): ReactNode {
  const { state, outcome, to } = wordsOf(record);
  if (record.observed) return <Status value="observed" />;
  if (record.decision === 'allow') return <Status value={record.data.held ? 'held' : 'allowed'} />;
  if (record.decision === 'deny' || record.kind === 'count') return <Status value="denied" />;
  const value = state ? stateOf(state) : (outcome ?? to);
  return value && <Status value={value} />;
}

function RecordDetail({ record }: { record: AuditItem }): ReactNode {
  const { taskId } = wordsOf(record);
  return (
    <div className="stack">
      <Facts
        of={{
          Time: <Time at={record.time} as="both" />,
          By: record.actor && <Written text={record.actor} />,
          Connection: record.connectionId && <ConnectionLink id={record.connectionId} />,
          Task: taskId && <TaskLink id={taskId} />,
          Record: <code>{record.id}</code>,
          'Place in ledger': `${record.index}`,
          Hash: <code>{record.hash}</code>,
        }}
      />
      <Json value={record.data} />
    </div>
  );
}

interface Props {
  input: Input<'listRecords'>;
  size?: number;
  live: boolean;
  empty: ReactNode;
}

export function RecordList(props: Props): ReactNode {
  const [shown, show] = useState<AuditItem>();

  function eventOf(record: AuditItem): ReactNode {
    const decision = record.kind === 'decision' ? record.id : wordsOf(record).like;
    return (
      <>
        {decision ? (
          <RowLink to={`/audit/${decision}`}>{titleOf(record)}</RowLink>
        ) : (
          <button type="button" className="row-link" data-opens onClick={() => show(record)}>
            {titleOf(record)}
          </button>
        )}
        <Folded>
          <About record={record} />
        </Folded>
        {record.reason && record.kind !== 'outcome' && record.decision !== 'allow' && (
          <Aside>
            <Written text={sentenceOf(record.reason)} />
          </Aside>
        )}
      </>
    );
  }

  return (
    <>
      <List
        operation="listRecords"
        {...props}
        keyOf={({ id }) => id}
        columns={[
          { head: 'Event', cell: eventOf },
          { head: 'About', kind: 'extra', cell: (record) => <About record={record} /> },
          {
            head: 'Result',
            cell: (record) => (
              <>
                <Result record={record} />
                <Folded>
                  <Time at={record.time} as="precise" />
                </Folded>
              </>
            ),
          },
          {
            head: 'By',
            kind: 'extra',
            cell: ({ actor }) =>
              actor && (
                <Aside>
                  <Written text={actor} />
                </Aside>
              ),
          },
          { head: 'Time', kind: 'extra end', cell: ({ time }) => <Time at={time} as="precise" /> },
        ]}
      />
      <Drawer
        opened={shown !== undefined}
        onClose={() => show(undefined)}
        position="right"
        size={560}
        padding="lg"
        title={shown && titleOf(shown)}
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {shown && <RecordDetail record={shown} />}
      </Drawer>
    </>
  );
}
