import type { Registration } from '@handfast/contracts';
import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useMay } from '../api/may.ts';
import { SETUP } from '../api/setup.ts';
import { Action } from '../parts/action.tsx';
import { AgentInput } from '../parts/filters.tsx';
import type { Fields } from '../ui/form.tsx';
import { listOf, sentenceOf } from '../ui/words.ts';

type Status = Registration['status'];

interface Props {
  agent: string;
  status: Status;
}

export const STATUSES = Object.keys(SETUP.transitions) as Status[];

export const mayAct = (status: Status): boolean => status === 'active' || status === 'restricted';
export const isEnded = (status: Status): boolean => SETUP.transitions[status].length === 0;
const isFinal = (status: Status): boolean => isEnded(status) && status !== 'revoked';
const canReach = (from: Status, to: Status): boolean => SETUP.transitions[from].includes(to);

const RESTRICTIONS = [
  { value: 'inbound-only', label: 'It can be called, and can call nobody.' },
  { value: 'outbound-only', label: 'It can call, and cannot be called.' },
];

/** What the gateway makes of an agent's restrictions. */
export function effectOf(restrictions: string[] = []): string {
  if (restrictions.length === 0) return 'No restriction is named, so its calls go on.';
  const kept = RESTRICTIONS.find(({ value }) => restrictions.every((one) => one === value));
  return (
    kept?.label ??
    `The gateway cannot keep "${restrictions.join(', ')}", so calls to and from it are refused.`
  );
}

const groundsOf = ({ reasonCode, basis }: Fields): { reasonCode?: string; basis?: string } => ({
  reasonCode,
  basis,
});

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

function RestrictionFields(): ReactNode {
  const [choice, setChoice] = useState('inbound-only');
  return (
    <>
      <NativeSelect
        name={choice ? 'restrictions' : undefined}
        label="Restriction"
        data={[...RESTRICTIONS, { value: '', label: 'A condition of your own' }]}
        value={choice}
        onChange={({ target }) => setChoice(target.value)}
      />
      {!choice && (
        <TextInput
          name="restrictions"
          label="Condition"
          required
          description="The gateway cannot check it, so it refuses all calls to and from the agent."
        />
      )}
    </>
  );
}

function MoveFields({ from, moves }: { from: Status; moves: Status[] }): ReactNode {
  const [to, setTo] = useState<string | undefined>(moves[0]);
  const isRecovery =
    to === 'restricted' && ['quarantined', 'compromised', 'revoked'].includes(from);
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
      {to === 'restricted' && <RestrictionFields />}
      {to === 'superseded' && <AgentInput name="successor" label="Successor" required />}
      <Grounds needsBasis={isRecovery} />
    </>
  );
}

function ChangeStatus({ agent, status }: Props): ReactNode {
  // A responder may only stop an agent, and only in a way that an admin can undo.
  const mayUndo = useMay('restoreAgent');
  const again: Status[] = status === 'restricted' || status === 'revoked' ? ['restricted'] : [];
  const moves = [...again, ...SETUP.transitions[status]].filter(
    (to) => mayUndo || !(mayAct(to) || isFinal(to)),
  );
  return (
    moves.length > 0 && (
      <Action
        operation="setAgentStatus"
        about={{ agent }}
        label="Change status"
        title="Change the agent's status"
        input={(fields) => ({
          ...groundsOf(fields),
          status: fields.status as Status,
          successor: fields.successor,
          restrictions: fields.restrictions ? listOf(fields.restrictions) : undefined,
        })}
        done="The status is changed."
      >
        <MoveFields key={status} from={status} moves={moves} />
      </Action>
    )
  );
}

/** The changes that an agent's own page offers too. */
export function StopOrRestore({ agent, status }: Props): ReactNode {
  const isRevoked = status === 'revoked';
  return (
    <>
      {(canReach(status, 'active') || isRevoked) && (
        <Action
          operation="restoreAgent"
          about={{ agent }}
          label={isRevoked ? 'Reinstate' : 'Restore'}
          title="Make this agent active?"
          input={groundsOf}
          done="The agent is active."
        >
          <p>
            {status === 'restricted'
              ? 'Its restrictions are lifted.'
              : 'Its connections carry calls again.'}
          </p>
          <Grounds needsBasis={isRevoked} />
        </Action>
      )}
      {canReach(status, 'suspended') && (
        <Action
          operation="suspendAgent"
          about={{ agent }}
          label="Suspend"
          title="Suspend this agent?"
          input={groundsOf}
          done="The agent is suspended."
        >
          <p>Calls to and from it are refused until an admin restores it.</p>
          <Grounds />
        </Action>
      )}
    </>
  );
}

export function Lifecycle({ agent, status }: Props): ReactNode {
  return (
    <>
      <ChangeStatus agent={agent} status={status} />
      <StopOrRestore agent={agent} status={status} />
      {(canReach(status, 'suspended') ||
        canReach(status, 'revoked') ||
        status === 'compromised') && (
        <Action
          operation="revokeAgent"
          about={{ agent }}
          label="Revoke"
          title="Withdraw this agent's authority?"
          danger
          input={groundsOf}
          done="The agent is revoked."
        >
          <p>Calls to and from it are refused. Reinstating it takes a recorded basis.</p>
          <Grounds />
        </Action>
      )}
    </>
  );
}
