import type { Observation } from '@handfast/contracts';
import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { Action, PRIMARY } from '../parts/action.tsx';
import { sentenceOf } from '../ui/words.ts';
import { entryPathOf } from './standing.tsx';

type Disclosure = Observation['publication']['disclosure_class'];

const AUDIENCES: Record<Disclosure, string> = {
  public: 'anyone',
  'authenticated-extended': 'any API key',
  'tenant-specific': "one tenant's keys",
  private: 'its publisher and operators',
};

export const DISCLOSURES = Object.keys(AUDIENCES) as Disclosure[];

function DisclosureFields(): ReactNode {
  const [disclosure, setDisclosure] = useState('');
  return (
    <>
      <NativeSelect
        name="disclosure"
        label="Disclosure"
        value={disclosure}
        onChange={({ target }) => setDisclosure(target.value)}
        data={[
          { value: '', label: 'As this URL last had, or public if it is new' },
          ...DISCLOSURES.map((value) => ({
            value,
            label: `${sentenceOf(value)}: ${AUDIENCES[value]}`,
          })),
        ]}
      />
      {disclosure === 'tenant-specific' && <TextInput name="tenant" label="Tenant" required />}
    </>
  );
}

export function Publish(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Action
      operation="publishCard"
      label="Publish a card"
      title="Publish a card"
      confirm="Publish"
      button={PRIMARY}
      input={({ url = '', disclosure, tenant, agent }) => ({
        url,
        agent,
        tenant,
        disclosure: DISCLOSURES.find((one) => one === disclosure),
        unlessListed: true,
      })}
      done="The card is published."
      onDone={({ agent_id: id }) => navigate(entryPathOf(id))}
    >
      <p>This lists an agent that runs elsewhere. It grants the agent nothing.</p>
      <TextInput
        name="url"
        label="Card URL"
        required
        data-autofocus
        placeholder="https://…/.well-known/agent-card.json"
      />
      <DisclosureFields />
      <TextInput
        name="agent"
        label="Agent (optional)"
        placeholder="agentreg:example.com:orders"
        description="The registry id of the agent that it describes, or one for a new agent."
      />
    </Action>
  );
}
