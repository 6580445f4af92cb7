import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { useSession } from '../api/hooks.ts';
import { Action, PRIMARY } from '../parts/action.tsx';
import { Disclosure } from '../ui/layout.tsx';

const KINDS = [
  { value: 'upstream', label: 'An A2A agent at a URL' },
  { value: 'webhook', label: 'A webhook' },
  { value: 'worker', label: 'Workers that fetch its tasks' },
  { value: 'none', label: 'Nothing: it only makes calls' },
];

function AgentFields(): ReactNode {
  const [kind, setKind] = useState('upstream');
  const { roles, owners } = useSession();
  const hasUrl = kind === 'upstream' || kind === 'webhook';
  return (
    <>
      <TextInput
        name="name"
        label="Name"
        required
        data-autofocus
        placeholder="billing"
        description="It becomes part of the agent's address, and cannot be changed."
      />
      <NativeSelect
        name="kind"
        label="Answered by"
        data={KINDS}
        value={kind}
        onChange={({ target }) => setKind(target.value)}
      />
      {hasUrl && (
        <TextInput
          name={kind}
          label="URL"
          required
          placeholder="http://127.0.0.1:9000"
          description="The gateway connects to it. Callers never learn it."
        />
      )}
      <Disclosure label="More options">
        {roles.includes('admin') ? (
          <TextInput
            name="owner"
            label="Owner"
            description="If left empty, an owner with the agent's name."
          />
        ) : (
          <NativeSelect name="owner" label="Owner" data={owners} />
        )}
        {hasUrl && (
          <TextInput
            name="credential"
            type="password"
            autoComplete="new-password"
            label="Credential"
            description="The secret that the URL asks for, if any. It is stored encrypted."
          />
        )}
      </Disclosure>
    </>
  );
}

export function AddAgent(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Action
      operation="addAgent"
      label="Add agent"
      title="Add an agent"
      button={PRIMARY}
      input={({ name = '', kind, ...rest }) => ({
        name,
        ...rest,
        worker: kind === 'worker' || undefined,
      })}
      done="The agent is added."
      onDone={({ name }) => navigate(`/agents/${name}`)}
    >
      <AgentFields />
    </Action>
  );
}
