import type { TaskTimeline } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { EraseTask } from '../incidents/erase.tsx';
import { pathWith } from '../parts/address.ts';
import { ConnectionLink, LinkIf, nameOf, Party } from '../parts/links.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { isOver, stateOf } from './states.ts';
import { TaskStatus } from './tasks-page.tsx';
import { Timeline } from './timeline.tsx';

/** Why a task did not complete. A reason is the gateway's, and with none the agent ended it. */
function Ending({ state, reason, told, erased }: TaskTimeline): ReactNode {
  const ended = stateOf(state);
  if (!isOver({ state }) || ended === 'completed') return null;
  const title = reason
    ? 'The gateway ended it, and told the caller'
    : ended === 'canceled'
      ? 'It was canceled'
      : `The agent ${ended === 'failed' ? 'says that it failed' : 'rejected it'}`;
  return (
    <Notice tone={ended === 'canceled' ? undefined : 'bad'} title={title}>
      {told ? (
        <Written text={told} />
      ) : erased ? (
        'What was said has been erased.'
      ) : (
        'No reason was given.'
      )}
    </Notice>
  );
}

export function TaskPage(): ReactNode {
  const { id = '' } = useParams();
  const input = { id, why: true };
  const known = useRead('showTask', input).data;
  return (
    <Detail
      query={useRead('showTask', input, { live: !known || !isOver(known) })}
      title="Task"
      parent={['Tasks', '/tasks']}
    >
      {(task, parent) => (
        <Page
          title={`Call to ${nameOf(task.callee)}`}
          parent={parent}
          status={<TaskStatus {...task} />}
          actions={!task.erased && <EraseTask task={task.id} connection={task.connectionId} />}
          narrow
        >
          <Ending {...task} />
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
            <Timeline task={task} />
          </Panel>
        </Page>
      )}
    </Detail>
  );
}
