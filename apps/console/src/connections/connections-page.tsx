import type { Connection } from '@handfast/contracts';
import { Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Action } from '../parts/action.tsx';
import { useFilters } from '../parts/address.ts';
import { AgentFilter, AgentInput, ChoiceFilter, NoRows } from '../parts/filters.tsx';
import { Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Copyable } from '../ui/text.tsx';
import { ConnectionList } from './connection-list.tsx';

const STATUSES: Connection['status'][] = [
  'active',
  'proposed',
  'suspended',
  'revoked',
  'declined',
  'expired',
];

const didIn = (typed: string): string =>
  (URL.canParse(typed) && new URL(typed).searchParams.get('peer')) || typed;

function AskToPair(): ReactNode {
  return (
    <Action
      operation="requestPairing"
      label="Ask to pair"
      title="Ask an owner for an invitation"
      confirm="Send request"
      input={({ agent = '', peer = '', note }) => ({ agent, peer: didIn(peer), note })}
      outcome={({ statusUrl }) => (
        <>
          <p>
            The request waits for its owner.
            {statusUrl && ' Keep this link, where the answer will appear.'}
          </p>
          {statusUrl && <Copyable label="Link to the request" text={statusUrl} />}
        </>
      )}
    >
      <TextInput
        name="peer"
        label="The agent to call"
        required
        data-autofocus
        placeholder="Its DID, or the pair URL on its card"
      />
      <AgentInput name="agent" label="Your agent" required />
      <Textarea name="note" label="Note to its owner" maxLength={1_000} rows={3} />
    </Action>
  );
}

export function ConnectionsPage(): ReactNode {
  const [{ agent, status }] = useFilters();
  return (
    <Page
      title="Connections"
      lead="Each lets one agent call another, on signed terms."
      actions={
        <>
          <AskToPair />
          <Go needs="acceptInvitation" to="/invitation" variant="default">
            Open an invitation
          </Go>
          <Go needs="proposeConnection" to="/connections/new">
            Propose a connection
          </Go>
        </>
      }
    >
      <Panel flush>
        <div className="filters">
          <AgentFilter />
          <ChoiceFilter name="status" label="Status" options={STATUSES} />
        </div>
        <ConnectionList
          input={{ agent, status: STATUSES.find((one) => one === status) }}
          empty={
            <NoRows title="No connections yet">
              Propose terms for one of your agents, or open an invitation that you were sent.
            </NoRows>
          }
        />
      </Panel>
    </Page>
  );
}
