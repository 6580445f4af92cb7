import type { AuditItem } from '@handfast/contracts';
import { Actor } from '../parts/actor.tsx';
import { Drawer } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Input } from '../api/client.ts';
import {
  Between,
  ConnectionLink,
  DecisionLink,
  Direction,
  nameOf,
  Party,
  TaskLink,
} from '../parts/links.tsx';
import { Aside, Folded, List, RowLink } from '../parts/list.tsx';
import { stateOf } from '../tasks/states.ts';
import { Facts } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Json, Written } from '../ui/text.tsx';
import { fullTimeOf, Time } from '../ui/time.tsx';
import { Beginning } from './beginning.tsx';
import { clientFactsOf } from './client-facts.tsx';
import { type Line, lineOf } from './lines.ts';
import { Searchable } from './search-links.tsx';

const wordedOf = (record: AuditItem): Line => lineOf(record, { name: nameOf, time: fullTimeOf });

/** The members of an event's data that are text. */
function wordsOf({ data }: AuditItem): Partial<Record<string, string>> {
  const { terms } = data as { terms?: { audience: string; subject: unknown } };
  const all = { caller: terms?.audience, callee: terms?.subject, ...data };
  return Object.fromEntries(
    Object.entries(all).filter(
      (member): member is [string, string] => typeof member[1] === 'string',
    ),
  );
}

function About({ record }: { record: AuditItem }): ReactNode {
  const { caller = null, callee, name, id, did, agent, ...rest } = wordsOf(record);
  if (callee) return <Direction caller={caller} callee={callee} />;
  if (record.connectionId) return <Between connectionId={record.connectionId} />;
  if (record.type.startsWith('LegalHold')) return null;
  const [party, thing] = [did ?? agent, name ?? (record.kind === 'registry' ? rest.agentId : id)];
  if (party && (!thing || thing === rest.agentId)) return <Party did={party} />;
  return <Written text={thing ?? rest.owner ?? rest.origin ?? rest.domain ?? rest.service ?? ''} />;
}

function Result({ record }: { record: AuditItem }): ReactNode {
  const { state, outcome, to } = wordsOf(record);
  if (record.data.underWay) return <Status value="stopped" />;
  if (record.observed) return <Status value="observed" />;
  if (record.decision === 'allow') return <Status value={record.data.held ? 'held' : 'allowed'} />;
  if (record.decision === 'deny' || record.kind === 'count') return <Status value="denied" />;
  const value = state ? stateOf(state) : (outcome ?? to);
  return value && <Status value={value} />;
}

function RecordDetail({ record }: { record: AuditItem }): ReactNode {
  const { taskId, decisionId } = wordsOf(record);
  const [, detail] = wordedOf(record);
  return (
    <div className="stack">
      {detail && (
        <p>
          <Written text={detail} />
        </p>
      )}
      <Facts
        of={{
          Time: <Time at={record.time} as="both" />,
          By: record.actor && <Searchable as="by" text={record.actor} />,
          "Actor's id": record.actor && (
            <code>
              <Written text={record.actor} />
            </code>
          ),
          ...clientFactsOf(record.client),
          Connection: record.connectionId && <ConnectionLink id={record.connectionId} />,
          Task: taskId && <TaskLink id={taskId} />,
          Decision: decisionId && (
            <DecisionLink id={decisionId}>
              <code>{decisionId}</code>
            </DecisionLink>
          ),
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
  addressed?: boolean;
  empty: ReactNode;
}

export function RecordList(props: Props): ReactNode {
  const [shown, show] = useState<AuditItem>();

  function eventOf(record: AuditItem): ReactNode {
    const decision = record.kind === 'decision' ? record.id : wordsOf(record).like;
    const [title, detail] = wordedOf(record);
    return (
      <>
        {decision ? (
          <RowLink to={`/audit/${decision}`}>{title}</RowLink>
        ) : (
          <button type="button" className="row-link" data-opens onClick={() => show(record)}>
            {title}
          </button>
        )}
        <Folded>
          <About record={record} />
        </Folded>
        {detail && (
          <Aside>
            <Written text={detail} />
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
        input={{ ...props.input, partial: true }}
        keyOf={({ id }) => id}
        header={({ incomplete }) =>
          incomplete && (
            <Notice tone="wait" title="Records may be missing">
              {incomplete.message}
            </Notice>
          )
        }
        footer={({ archived }) =>
          archived && (
            <p className="pager dim small">
              <Beginning {...archived} />
            </p>
          )
        }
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
            cell: ({ actor, client }) => (
              <>
                <Aside>
                  {actor ? <Actor id={actor} /> : <Written text={client?.user ?? ''} />}
                </Aside>
                {client?.address && <Aside>{client.address}</Aside>}
              </>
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
        title={shown && wordedOf(shown)[0]}
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        {shown && <RecordDetail record={shown} />}
      </Drawer>
    </>
  );
}
