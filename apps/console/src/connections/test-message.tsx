import { parseExact } from '@handfast/json/exact-numbers';
import type { Connection } from '@handfast/contracts';
import { Group, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { call, type Input, type Output } from '../api/client.ts';
import { useMayAmong } from '../api/may.ts';
import { Action } from '../parts/action.tsx';
import { DecisionLink, LinkIf, nameOf } from '../parts/links.tsx';
import { Parts } from '../parts/message-parts.tsx';
import { stateOf } from '../tasks/states.ts';
import type { Fields } from '../ui/form.tsx';
import { isRefusal } from '../ui/http.ts';
import { Disclosure } from '../ui/layout.tsx';
import { Refused } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';

const TYPED_ACTION = 'https://arp.run/ext/arp/v1';

function partOf(text: string): { text: string } | { data: unknown } {
  try {
    return text.startsWith('{') ? { data: parseExact(text) } : { text };
  } catch {
    return { text };
  }
}

function messageOf({ text = '', action }: Fields): Input<'sendCall'>['message'] {
  return {
    // A page has no randomUUID over plain HTTP.
    messageId: crypto.getRandomValues(new Uint32Array(4)).join('-'),
    role: 'ROLE_USER',
    parts: [partOf(text)],
    metadata: action ? { [TYPED_ACTION]: { action } } : undefined,
  };
}

type Task = Output<'sendCall'>;
type Parties = Pick<Input<'sendCall'>, 'from' | 'to'>;

const isUnderWay = ({ status }: Task): boolean =>
  ['submitted', 'working'].includes(stateOf(status.state));

/** Follows the task, less often as it goes on. The dialog may be closed meanwhile. */
function Reply({ sent, parties }: { sent: Task; parties: Parties }): ReactNode {
  const { data: task, error } = useQuery({
    queryKey: ['call', sent.id],
    queryFn: ({ signal }) => call('showCall', { ...parties, taskId: sent.id }, signal),
    initialData: sent,
    enabled: ({ state }) => isUnderWay(state.data ?? sent) && !isRefusal(state.error),
    refetchInterval: ({ state }) =>
      Math.min(250 * 2 ** (state.dataUpdateCount + state.errorUpdateCount), 4_000),
    gcTime: 0,
  });
  const state = stateOf(task.status.state);
  const isHeld =
    state === 'auth_required' && task.status.message?.metadata?.awaiting === 'approval';
  const recordId = task.metadata?.record_id;
  const isDenied =
    (state === 'rejected' || state === 'auth_required') && typeof recordId === 'string';
  const artifacts = task.artifacts?.flatMap(({ parts }) => parts) ?? [];
  return (
    <>
      <Group justify="space-between">
        <Status value={state} label={isHeld ? 'Waits for approval' : undefined} />
        {isDenied ? (
          <DecisionLink id={recordId}>See the decision</DecisionLink>
        ) : (
          <LinkIf to={`/tasks/${task.id}`} needs="showTask">
            See the timeline
          </LinkIf>
        )}
      </Group>
      <Refused error={error} />
      {isUnderWay(task) && !error && <p className="dim">The task goes on if you close this.</p>}
      <Parts parts={artifacts.length > 0 ? artifacts : (task.status.message?.parts ?? [])} />
    </>
  );
}

/** It is sent as the caller, so only a connection whose caller is this person's can carry it. */
export function TestMessage({ connections }: { connections: Connection[] }): ReactNode {
  const [parties, setParties] = useState<Parties>({ from: '', to: '' });
  const usable = useMayAmong(
    'sendCall',
    connections.filter(({ audience, partner }) => audience !== partner),
    ({ audience }) => ({ from: audience }),
  );
  if (usable.length === 0) return null;
  return (
    <Action
      operation="sendCall"
      label="Send a test message"
      title="Send a test message"
      confirm="Send"
      input={(fields) => {
        const { audience = '', connectionId = '' } =
          usable.find((one) => one.connectionId === fields.connection) ?? {};
        setParties({ from: audience, to: connectionId });
        return {
          from: audience,
          to: connectionId,
          message: messageOf(fields),
          returnImmediately: true,
        };
      }}
      outcome={(task) => <Reply sent={task} parties={parties} />}
    >
      <NativeSelect
        name="connection"
        label="Connection"
        description="It is a real call: decided, recorded, counted and delivered."
        data={usable.map(({ connectionId, audience, subject }) => ({
          value: connectionId,
          label: `${nameOf(audience)} → ${nameOf(subject)} (${connectionId})`,
        }))}
      />
      <Textarea
        name="text"
        label="Message"
        required
        data-autofocus
        rows={4}
        description="A JSON object is sent as data, and anything else as text."
      />
      <Disclosure label="More options">
        <TextInput name="action" label="Named action" placeholder="refund" />
      </Disclosure>
    </Action>
  );
}
