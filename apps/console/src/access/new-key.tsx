import type { Role } from '@handfast/contracts';
import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Action, PRIMARY } from '../parts/action.tsx';
import { AgentInput } from '../parts/filters.tsx';
import { Notice } from '../ui/states.tsx';
import { Copyable } from '../ui/text.tsx';
import { sentenceOf } from '../ui/words.ts';

const ROLES: Record<Role, string> = {
  auditor: 'Reads everything, and changes nothing.',
  responder: 'Finds and stops anything, and starts nothing.',
  approver: 'Approves and refuses held calls.',
  owner: "Manages one owner's agents and their connections.",
  agent: "Makes one hosted agent's calls.",
  worker: "Fetches and answers one hosted agent's tasks.",
  publisher: 'Publishes cards in the registry.',
  reader: 'Reads the registry.',
  admin: 'Does everything, and can make more keys.',
};

function KeyFields(): ReactNode {
  const [role, setRole] = useState<Role>('auditor');
  return (
    <>
      <NativeSelect
        name="role"
        label="Role"
        description={ROLES[role]}
        data={Object.keys(ROLES).map((value) => ({ value, label: sentenceOf(value) }))}
        value={role}
        onChange={({ target }) => setRole(target.value as Role)}
      />
      {(role === 'agent' || role === 'worker') && (
        <AgentInput name="agent" label="Agent" required />
      )}
      {role === 'owner' && <TextInput name="owner" label="Owner" required />}
      {(role === 'publisher' || role === 'reader') && (
        <TextInput name="tenant" label="Tenant (optional)" />
      )}
    </>
  );
}

export function NewKey(): ReactNode {
  return (
    <Action
      operation="createApiKey"
      label="Create API key"
      title="Create an API key"
      confirm="Create"
      button={PRIMARY}
      input={({ role, ...scope }) => ({ role: role as Role, ...scope })}
      outcome={({ key }) => (
        <>
          <Notice tone="wait" title="Copy the key now">
            Only its hash is stored, so it cannot be shown again.
          </Notice>
          <Copyable label="API key" text={key} />
        </>
      )}
    >
      <KeyFields />
    </Action>
  );
}
