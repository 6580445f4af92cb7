import type { Registration } from '@handfast/contracts';
import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Input } from '../api/client.ts';
import { SETUP } from '../api/setup.ts';
import { Action } from '../parts/action.tsx';
import type { Fields } from '../ui/form.tsx';
import { listOf, sentenceOf } from '../ui/words.ts';

type Status = Registration['status'];

export const STATUSES = Object.keys(SETUP.transitions) as Status[];

const canReach = (from: Status, to: Status): boolean => SETUP.transitions[from].includes(to);

function Grounds({ needsBasis }: { needsBasis?: boolean }): ReactNode {
  return (
    <>
      <TextInput name="reasonCode" label="Reason code (optional)" placeholder="key_leaked" />
      <TextInput
        name="basis"
        label={needsBasis ? 'Basis' : 'Basis (optional)'}
        required={needsBasis}
        spellCheck
        description="The ruling or evidence that you rely on."
      />
    </>
  );
}

function MoveFields({ from }: { from: Status }): ReactNode {
  const moves = SETUP.transitions[from];
  const [to, setTo] = useState<string | undefined>(moves[0]);
  return (
    <>
      <NativeSelect
        name="status"
        label="New status"
        description="Only an active or restricted agent takes part in calls. Retired and superseded are final."
        data={moves.map((value) => ({ value, label: sentenceOf(value) }))}
        value={to}
        onChange={({ target }) => setTo(target.value)}
      />
      {to === 'restricted' && (
        <TextInput
          name="restrictions"
          label="Restrictions"
          placeholder="inbound-only"
          description="inbound-only, outbound-only or your own, with commas between."
        />
      )}
      {to === 'superseded' && <TextInput name="successor" label="Successor" required />}
      <Grounds />
    </>
  );
}

export function Lifecycle({ agent, status }: { agent: string; status: Status }): ReactNode {
  const input = ({ reasonCode, basis }: Fields): Input<'suspendAgent'> => ({
    agent,
    reasonCode,
    basis,
  });
  const isFinal = SETUP.transitions[status].length === 0;
  return (
    <>
      {!isFinal && (
        <Action
          operation="setAgentStatus"
          label="Change status"
          title="Change the agent's status"
          input={(fields) => ({
            ...input(fields),
            status: fields.status as Status,
            successor: fields.successor,
            restrictions: fields.restrictions ? listOf(fields.restrictions) : undefined,
          })}
          done="The status is changed."
        >
          <MoveFields key={status} from={status} />
        </Action>
      )}
      {(canReach(status, 'active') || status === 'revoked') && (
        <Action
          operation="restoreAgent"
          label="Restore"
          title="Make this agent active?"
          input={input}
          done="The agent is active."
        >
          <p>Its connections carry calls again.</p>
          <Grounds needsBasis={status === 'revoked'} />
        </Action>
      )}
      {canReach(status, 'suspended') && (
        <Action
          operation="suspendAgent"
          label="Suspend"
          title="Suspend this agent?"
          input={input}
          done="The agent is suspended."
        >
          <p>Calls to and from it are refused until you restore it.</p>
          <Grounds />
        </Action>
      )}
      {(canReach(status, 'suspended') ||
        canReach(status, 'revoked') ||
        status === 'compromised') && (
        <Action
          operation="revokeAgent"
          label="Revoke"
          title="Withdraw this agent's authority?"
          danger
          input={input}
          done="The agent is revoked."
        >
          <p>Calls to and from it are refused. Restoring it takes a recorded basis.</p>
          <Grounds />
        </Action>
      )}
    </>
  );
}
