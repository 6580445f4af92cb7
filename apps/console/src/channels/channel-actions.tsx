import type { Channel } from '@handfast/contracts';
import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Action, PRIMARY, SMALL } from '../parts/action.tsx';
import { RowActions } from '../parts/row-actions.tsx';
import { countOf } from '../ui/words.ts';
import { AudienceFields, audienceOf, TargetFields, targetOf } from './channel-fields.tsx';

export function AddChannel(): ReactNode {
  return (
    <Action
      operation="setChannel"
      label="Add channel"
      title="Add a channel"
      confirm="Add"
      button={PRIMARY}
      input={(fields) => ({
        name: fields.name ?? '',
        isNew: true,
        ...targetOf(fields),
        ...audienceOf(fields),
      })}
      done="The channel is added. Test it, to see that it works."
    >
      <TextInput name="name" label="Name" required data-autofocus />
      <TargetFields />
      <AudienceFields />
    </Action>
  );
}

export function ChannelActions({ channel }: { channel: Channel }): ReactNode {
  const { name, origin, format, owner, events, waiting } = channel;
  const shared = { about: { name }, button: SMALL };
  return (
    <RowActions>
      <Action
        operation="testChannel"
        {...shared}
        label="Test"
        title={`Test ${name}`}
        confirm="Send"
        done={`${origin} took the sample.`}
      >
        <p>A sample message goes to {origin} now.</p>
      </Action>
      <Action
        operation="changeChannel"
        {...shared}
        label="Change"
        title={`What ${name} is told`}
        confirm="Save"
        input={(fields) => ({ ...audienceOf(fields), owner: fields.owner ?? null })}
        done="The channel is changed."
      >
        <AudienceFields channel={channel} />
      </Action>
      <Action
        operation="setChannel"
        {...shared}
        label="New URL"
        title={`Where ${name} sends`}
        confirm="Save"
        input={(fields) => ({ ...targetOf(fields), owner: owner ?? undefined, events })}
        done="Its messages go to the new URL."
      >
        <TargetFields format={format} />
      </Action>
      <Action
        operation="removeChannel"
        {...shared}
        label="Remove"
        title={`Remove ${name}?`}
        danger
        done="The channel is removed."
      >
        <p>
          It is told nothing more.
          {waiting > 0 && ` It never gets the ${countOf(waiting, 'event')} that it is still owed.`}
        </p>
      </Action>
    </RowActions>
  );
}
