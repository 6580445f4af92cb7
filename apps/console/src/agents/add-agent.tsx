import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useSession } from '../api/hooks.ts';
import { useIsOwnOnly } from '../api/may.ts';
import { Action, PRIMARY } from '../parts/action.tsx';
import { Disclosure } from '../ui/layout.tsx';
import { PRIVATE } from './identity.tsx';
import { LabelsField } from './labels.tsx';
import { OwnerInput } from './owner-input.tsx';
import { RuntimeFields } from './runtime-fields.tsx';
import { labelsOf, runtimeOf } from './settings.ts';

function OwnerField({ owner }: { owner?: string }): ReactNode {
  const { owners } = useSession();
  const isOwnOnly = useIsOwnOnly('addAgent');
  const field = { name: 'owner', label: 'Owner' };
  if (isOwnOnly)
    return (
      <NativeSelect {...field} data={owners} defaultValue={owners.find((one) => one === owner)} />
    );
  return (
    <OwnerInput
      {...field}
      defaultValue={owner}
      placeholder="The agent's name"
      description="The team that signs its terms. It cannot be changed."
      ifUnknown="It will be a new owner."
    />
  );
}

/** `owner` is the one to start with. */
export function AddAgent({ owner }: { owner?: string }): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Action
      operation="addAgent"
      label="Add agent"
      title="Add an agent"
      button={PRIMARY}
      input={(fields) => ({
        name: fields.name ?? '',
        owner: fields.owner,
        labels: labelsOf(fields.labels),
        disclosure: fields.isPrivate ? 'private' : 'public',
        ...runtimeOf(fields),
      })}
      done="The agent is added."
      onDone={({ name, warnings }) => navigate(`/agents/${name}`, { state: { warnings } })}
    >
      <div className="pair-of-fields">
        <TextInput
          name="name"
          label="Name"
          required
          data-autofocus
          placeholder="billing"
          description="It is part of the agent's address, and cannot be changed."
        />
        <OwnerField owner={owner} />
      </div>
      <RuntimeFields />
      <Disclosure label="Labels and disclosure">
        <LabelsField labels={{}} />
        <Checkbox name="isPrivate" label="Private" description={PRIVATE} />
      </Disclosure>
    </Action>
  );
}
