import type { Channel } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Aside, List } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { countOf, sentenceOf } from '../ui/words.ts';
import { AddChannel, ChannelActions } from './channel-actions.tsx';
import { describeEvents } from './channel-fields.tsx';

function Told({ owner, events }: Channel): ReactNode {
  return (
    <>
      {owner ?? 'Every owner'}
      <div className="dim small">{describeEvents(events)}</div>
    </>
  );
}

function Delivery({ status, lastAttemptAt, failure, waiting }: Channel): ReactNode {
  return (
    <>
      <Status value={status} label={lastAttemptAt ? undefined : 'Not tried'} />{' '}
      {lastAttemptAt && <Time at={lastAttemptAt} />}
      <div className="dim small">
        {failure && <Written text={failure} />}{' '}
        {waiting > 0 && `It is owed ${countOf(waiting, 'event')}.`}
      </div>
    </>
  );
}

export function ChannelsPage(): ReactNode {
  return (
    <Page
      title="Channels"
      lead="Where the gateway says that something needs a person. A message that fails is tried again."
      actions={<AddChannel />}
    >
      <Panel flush>
        <List
          operation="listChannels"
          input={{}}
          live
          keyOf={({ name }) => name}
          empty={
            <Empty title="No channels">
              Nobody is told of a held call, an expiring key or an alarm, unless they look here.
            </Empty>
          }
          columns={[
            {
              head: 'Channel',
              cell: ({ name, format, origin }) => (
                <>
                  <b>{name}</b>
                  <Aside>
                    {sentenceOf(format)} · {origin}
                  </Aside>
                </>
              ),
            },
            { head: 'For', kind: 'extra', cell: (channel) => <Told {...channel} /> },
            { head: 'Last delivery', cell: (channel) => <Delivery {...channel} /> },
            {
              head: 'Change',
              unheaded: true,
              kind: 'end',
              cell: (channel) => <ChannelActions channel={channel} />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
