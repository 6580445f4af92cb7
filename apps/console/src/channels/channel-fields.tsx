import type { Channel, ChannelEvent, ChannelFormat } from '@handfast/contracts';
import { Checkbox, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { OwnerInput } from '../agents/owner-input.tsx';
import { useSession } from '../api/hooks.ts';
import { useIsOwnOnly } from '../api/may.ts';
import type { Fields } from '../ui/form.tsx';

const EVENTS: Record<ChannelEvent, string> = {
  'approval.requested': 'Held calls',
  'call.notified': 'Calls that ask for notice',
  'card.changed': 'Changed cards',
  'connection.expiring': 'Expiring connections',
  'key.expiring': 'Expiring API keys',
  'ledger.alarm': 'Ledger alarms',
  'pairing.requested': 'Requests to pair',
  'runtime.failing': 'Failing runtimes',
};

const ALL = Object.keys(EVENTS) as ChannelEvent[];

/** By the shorter of two lists: those that are sent, or those that are not. */
export function describeEvents(events: ChannelEvent[]): string {
  const wordsFor = (some: ChannelEvent[]): string =>
    some.map((event) => EVENTS[event].replace(/^./, (first) => first.toLowerCase())).join(', ');
  const others = ALL.filter((event) => !events.includes(event));
  if (others.length === 0) return 'All events';
  return others.length < events.length ? `All but ${wordsFor(others)}` : `Only ${wordsFor(events)}`;
}

export const audienceOf = (fields: Fields): { owner?: string; events: ChannelEvent[] } => ({
  owner: fields.owner,
  events: ALL.filter((event) => fields[event]),
});

export function AudienceFields({ channel }: { channel?: Channel }): ReactNode {
  const { owners } = useSession();
  const isOwnOnly = useIsOwnOnly('setChannel');
  const owner = channel?.owner ?? undefined;
  return (
    <>
      {isOwnOnly ? (
        <NativeSelect name="owner" label="Owner" data={owners} defaultValue={owner} />
      ) : (
        <OwnerInput
          name="owner"
          label="Owner (optional)"
          ifUnknown="The channel is told next to nothing until it has one."
          description="Only what concerns this owner's agents and keys. If empty, everything."
          defaultValue={owner}
        />
      )}
      <fieldset data-member="events" aria-label="Events">
        <legend>Events</legend>
        <SimpleGrid cols={2} spacing="xs">
          {' '}
          {ALL.map((event) => (
            <Checkbox
              key={event}
              name={event}
              label={EVENTS[event]}
              defaultChecked={channel?.events.includes(event) ?? true}
            />
          ))}
        </SimpleGrid>
      </fieldset>
    </>
  );
}

export const targetOf = ({
  format,
  url = '',
  secret,
}: Fields): { format?: string; url: string; secret?: string } => ({ format, url, secret });

function newSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
}

export function TargetFields({ format: given = 'webhook' }: { format?: ChannelFormat }): ReactNode {
  const [format, setFormat] = useState<string>(given);
  const [secret] = useState(newSecret);
  return (
    <>
      <NativeSelect
        name="format"
        label="Format"
        value={format}
        onChange={({ target }) => setFormat(target.value)}
        data={[
          { value: 'webhook', label: 'A signed webhook' },
          { value: 'slack', label: 'Slack' },
        ]}
      />
      <TextInput name="url" label="URL" description="Only its host is shown again." required />
      {format === 'webhook' && (
        <TextInput
          name="secret"
          label="Signing secret"
          description="Copy it for the receiver now, or put in your own. It is not shown again."
          defaultValue={secret}
          required
        />
      )}
    </>
  );
}
