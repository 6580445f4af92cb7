import type { TaskTimeline } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { reasonOf } from '../audit/reasons.ts';
import { pathWith } from '../parts/address.ts';
import { ConnectionLink, DecisionLink, LinkIf, nameOf, Party } from '../parts/links.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { countOf, durationOf, sentenceOf } from '../ui/words.ts';
import { stateOf } from './states.ts';
import { TaskStatus } from './tasks-page.tsx';

const EVENTS: Record<string, string> = {
  TaskSubmitted: 'Call received and decided',
  TaskContinued: 'Further message received and decided',
  DeliveryClaimed: 'Taken for delivery',
  TaskProgressed: 'Progress',
  TaskFinished: 'Ended',
  TaskErased: 'Content erased',
};

function Step({
  event,
  start,
}: {
  event: TaskTimeline['events'][number];
  start: string;
}): ReactNode {
  const { state, reason, waitsFor, decisionId } = event.data as Partial<Record<string, string>>;
  const { type, time } = event;
  const isTurn = type === 'TaskSubmitted' || type === 'TaskContinued';
  return (
    <li>
      <Group gap="xs">
        <b>{waitsFor ? `Waiting for ${waitsFor}` : (EVENTS[type] ?? sentenceOf(type))}</b>
        {state && type.startsWith('Task') && <Status value={stateOf(state)} />}
        <Group ml="auto" className="dim small">
          {event.version > 1 ? (
            `+${durationOf(Date.parse(time) - Date.parse(start))}`
          ) : (
            <Time at={time} as="precise" />
          )}
        </Group>
      </Group>
      {reason && <div className="dim">{reasonOf(reason)}</div>}
      {isTurn && decisionId && (
        <div>
          <DecisionLink id={decisionId}>See the decision</DecisionLink>
        </div>
      )}
      {waitsFor === 'approval' && (
        <div>
          <LinkIf to={`/approvals/${decisionId}`} needs="showApproval" about={{ id: decisionId }}>
            See the held call
          </LinkIf>
        </div>
      )}
    </li>
  );
}

export function TaskPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Detail
      query={useRead('showTask', { id }, { live: true })}
      title="Task"
      parent={['Tasks', '/tasks']}
    >
      {(task, parent) => (
        <Page
          title={`Call to ${nameOf(task.callee)}`}
          parent={parent}
          status={<TaskStatus {...task} />}
          narrow
        >
          <Panel>
            <Facts
              of={{
                From: <Party did={task.caller} linked />,
                To: <Party did={task.callee} linked />,
                Connection: <ConnectionLink id={task.connectionId} />,
                Task: <code>{task.id}</code>,
                Content: task.erased && 'Erased',
              }}
            />
          </Panel>
          <Panel
            title="Timeline"
            actions={
              <LinkIf to={pathWith('/audit', { task: task.id })} needs="listRecords">
                Audit records
              </LinkIf>
            }
          >
            <ol className="timeline">
              {task.events.map((event) => (
                <Step
                  key={event.version}
                  event={event}
                  start={task.events[0]?.time ?? event.time}
                />
              ))}
            </ol>
            {task.omitted > 0 && (
              <p className="dim">Left out of the middle: {countOf(task.omitted, 'event')}.</p>
            )}
          </Panel>
        </Page>
      )}
    </Detail>
  );
}
