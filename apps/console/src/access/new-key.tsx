import type { ApiKey, KeyDetails, Role } from '@handfast/contracts';
import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { OwnerInput } from '../agents/owner-input.tsx';
import type { Output } from '../api/client.ts';
import { useIsOwnOnly } from '../api/may.ts';
import { Action, PRIMARY, SMALL } from '../parts/action.tsx';
import { ExpiryField, expiryOf } from '../parts/expiry.tsx';
import { AgentInput } from '../parts/filters.tsx';
import type { Fields } from '../ui/form.tsx';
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

function NameField({ name }: { name?: string | null }): ReactNode {
  return (
    <TextInput
      name="label"
      label="Name"
      description="What it is for. It stays in the audit record."
      defaultValue={name ?? ''}
      required
      data-autofocus
    />
  );
}

const detailsOf = (fields: Fields): KeyDetails => ({
  label: fields.label,
  expiresAt: fields.days && expiryOf(fields),
});

function secretOf({ key }: Output<'createApiKey'>): ReactNode {
  return (
    <>
      <Notice tone="wait" title="Copy the key now">
        Only its hash is stored, so it cannot be shown again.
      </Notice>
      <Copyable label="API key" text={key} />
    </>
  );
}

function KeyFields(): ReactNode {
  const isOwnOnly = useIsOwnOnly('createApiKey');
  const roles = (isOwnOnly ? ['agent', 'worker'] : Object.keys(ROLES)) as [Role, ...Role[]];
  const [role, setRole] = useState(roles[0]);
  return (
    <>
      <NameField />
      <NativeSelect
        name="role"
        label="Role"
        description={ROLES[role]}
        data={roles.map((value) => ({ value, label: sentenceOf(value) }))}
        value={role}
        onChange={({ target }) => setRole(target.value as Role)}
      />
      {(role === 'agent' || role === 'worker') && (
        <AgentInput name="agent" label="Agent" required />
      )}
      {role === 'owner' && (
        <OwnerInput
          name="owner"
          ifUnknown="The key reaches nothing until it has one."
          label="Owner"
          required
        />
      )}
      {(role === 'publisher' || role === 'reader') && (
        <TextInput name="tenant" label="Tenant (optional)" />
      )}
      <ExpiryField orNever />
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
      input={({ role, agent, owner, tenant, ...rest }) => ({
        role: role as Role,
        agent,
        owner,
        tenant,
        ...detailsOf(rest),
      })}
      outcome={secretOf}
    >
      <KeyFields />
    </Action>
  );
}

/** Makes a key with the same reach. The old one goes on working, so that its program can change over. */
export function ReplaceKey({ old }: { old: ApiKey }): ReactNode {
  const { id, label, role, agent, owner, tenant } = old;
  return (
    <Action
      operation="createApiKey"
      about={{
        role,
        agent: agent ?? undefined,
        owner: owner ?? undefined,
        tenant: tenant ?? undefined,
      }}
      label="Replace"
      title={`Make a key to replace ${id}`}
      confirm="Create"
      button={SMALL}
      input={detailsOf}
      outcome={secretOf}
    >
      <p>
        The new key has the same role and reach.
        {old.status === 'active' && ' The old one works until you revoke it, or it expires.'}
      </p>
      <NameField name={label} />
      <ExpiryField orNever />
    </Action>
  );
}
