import type { Connection } from '@handfast/contracts';
import { Switch, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Action } from '../parts/action.tsx';
import { useFilters } from '../parts/address.ts';
import {
  AgentFilter,
  AgentInput,
  ChoiceFilter,
  FixedFilter,
  NoRows,
  TextFilter,
} from '../parts/filters.tsx';
import { Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Copyable } from '../ui/text.tsx';
import { useNow } from '../ui/time.tsx';
import { DAY_MS, HOUR_MS, sentenceOf } from '../ui/words.ts';
import { ConnectionList } from './connection-list.tsx';

const STATUSES: Connection['status'][] = [
  'active',
  'proposed',
  'suspended',
  'revoked',
  'declined',
  'expired',
];

const EXPIRING = 'expiring';
const LABELS: Record<string, string> = {
  revoked: 'Revoked or ended',
  [EXPIRING]: 'Expires within 7 days',
};

function AskToPair(): ReactNode {
  return (
    <Action
      operation="requestPairing"
      label="Ask to pair"
      title="Ask an owner for an invitation"
      confirm="Send request"
      input={({ agent = '', peer = '', note }) => ({ agent, peer, note })}
      outcome={({ statusUrl }) => (
        <>
          <p>
            The request waits for its owner.
            {statusUrl && ' Keep this link. Open an invitation takes it, once there is an answer.'}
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
        placeholder="name@host, its DID, or the pair URL on its card"
      />
      <AgentInput name="agent" label="Your agent" required />
      <Textarea name="note" label="Note to its owner" maxLength={1_000} rows={3} />
    </Action>
  );
}

export function ConnectionsPage(): ReactNode {
  const [{ agent, caller, callee, agreement, search, status, renewed }, change] = useFilters();
  // To the hour, so that the list keeps its page as time passes.
  const inAWeek = new Date(Math.ceil(useNow() / HOUR_MS) * HOUR_MS + 7 * DAY_MS).toISOString();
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
          <TextFilter name="search" label="Search agents, purposes and ids" wide />
          <AgentFilter />
          <ChoiceFilter
            name="status"
            label="Status"
            options={[...STATUSES, EXPIRING]}
            labelOf={(option) => LABELS[option] ?? sentenceOf(option)}
          />
          <FixedFilter name="caller" />
          <FixedFilter name="callee" />
          <FixedFilter name="agreement" />
          <Switch
            size="xs"
            label="Show renewed"
            checked={!!renewed}
            onChange={({ target }) => change({ renewed: target.checked ? 'shown' : undefined })}
          />
        </div>
        <ConnectionList
          input={{
            agent,
            caller,
            callee,
            agreement,
            search,
            status: STATUSES.find((one) => one === status),
            expiresBefore: status === EXPIRING ? inAWeek : undefined,
            withoutReplaced: !renewed,
          }}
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
