import type { TaskTimeline } from '@handfast/contracts';
import { Button, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useChange, useRead } from '../api/hooks.ts';
import { HeldCallLink, Outcome } from '../approvals/outcome.tsx';
import { reasonOf } from '../audit/reasons.ts';
import { DecisionLink } from '../parts/links.tsx';
import { Refused } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { countOf, sentenceOf } from '../ui/words.ts';
import { isOver, stateOf } from './states.ts';
import { offsetOf, outputOf, stepsOf, type TaskEvent } from './steps.ts';

const TITLES: Record<string, string> = {
  TaskSubmitted: 'Call received and decided',
  TaskContinued: 'Further message received and decided',
  DeliveryClaimed: 'Taken for delivery',
  'DeliveryDeferred approval': 'Held for approval',
  'DeliveryDeferred runtime': 'Waiting for a worker',
  TaskProgressed: 'The agent is working',
  'TaskProgressed TASK_STATE_SUBMITTED': 'The agent will answer later',
  'TaskProgressed TASK_STATE_INPUT_REQUIRED': 'The agent asks for more',
  'TaskProgressed TASK_STATE_AUTH_REQUIRED': 'The agent asks for authorisation',
  TaskFinished: 'Ended',
  TaskErased: 'Content erased',
  PushConfigured: 'The caller asked for pushes',
  PushEnded: 'Pushes ended',
};

function Hold({ id, live }: { id: string; live: boolean }): ReactNode {
  const approval = useRead('explainDecision', { id }, { live }).data?.approval;
  return (
    <div>
      {approval && <Outcome {...approval} />} <HeldCallLink id={id} />
    </div>
  );
}

function Row({
  events,
  task,
}: {
  events: [TaskEvent, ...TaskEvent[]];
  task: TaskTimeline;
}): ReactNode {
  const [{ type, time, version, data }] = events;
  const { state, reason, waitsFor, decisionId } = data as Partial<Record<string, string>>;
  const start = Date.parse(task.events[0]?.time ?? time);
  const offsets = [time, events.at(-1)?.time ?? time].map((at) => offsetOf(Date.parse(at) - start));
  const output = !reason && outputOf(events);
  return (
    <li>
      <Group gap="xs">
        <b>{TITLES[`${type} ${waitsFor ?? state}`] ?? TITLES[type] ?? sentenceOf(type)}</b>
        {state && type === 'TaskFinished' && <Status value={stateOf(state)} />}
        <Group ml="auto" className="dim small">
          {version > 1 ? [...new Set(offsets)].join(' to ') : <Time at={time} as="precise" />}
        </Group>
      </Group>
      {output && <div className="dim">It sent {output}.</div>}
      {reason && <div className="dim">{reasonOf(reason)}</div>}
      {(type === 'TaskSubmitted' || type === 'TaskContinued') && decisionId && (
        <div>
          <DecisionLink id={decisionId}>See the decision</DecisionLink>
        </div>
      )}
      {waitsFor === 'approval' && decisionId && (
        <Hold key={task.state} id={decisionId} live={!isOver(task)} />
      )}
    </li>
  );
}

export function Timeline({ task }: { task: TaskTimeline }): ReactNode {
  const [middle, setMiddle] = useState<TaskEvent[]>([]);
  const more = useChange('showTask', ({ events }) => setMiddle([...middle, ...events]));
  return (
    <>
      <ol className="timeline">
        {stepsOf([...task.events, ...middle]).map((step) =>
          step.kind === 'events' ? (
            <Row key={step.events[0].version} events={step.events} task={task} />
          ) : (
            <li key={step.after + 1}>
              <Group gap="xs">
                <span className="dim">Not shown here: {countOf(step.count, 'event')}.</span>
                <Button
                  variant="default"
                  size="compact-xs"
                  loading={more.isPending}
                  onClick={() => more.mutate({ id: task.id, after: step.after, why: true })}
                >
                  Load more
                </Button>
              </Group>
            </li>
          ),
        )}
      </ol>
      <Refused error={more.error} />
    </>
  );
}
