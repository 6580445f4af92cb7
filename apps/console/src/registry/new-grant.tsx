import { TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { ExpiryField, expiryOf } from '../parts/expiry.tsx';
import { Objection } from '../parts/objection.tsx';
import { Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { listOf } from '../ui/words.ts';
import { useStanding } from './standing.tsx';

export const CALL_ACTION = 'a2a.call';

/** A grant for an agent that is not registered could never allow a call, even once one is. */
function KnownCallee({ agent }: { agent: string }): ReactNode {
  const { data, error } = useRead('showStanding', { agent });
  return !data && <Objection text={error?.message ?? `Looking for ${agent}…`} />;
}

function GrantFields({ agent }: { agent: string }): ReactNode {
  const [typed, setTyped] = useState({ actions: CALL_ACTION, resources: '' });
  const [actions, resources] = [listOf(typed.actions), [...new Set(listOf(typed.resources))]];
  const isForCalls = actions.includes(CALL_ACTION);
  // The resource of any other action is TYPE:ID.
  const callees = resources.filter(
    (one) => isForCalls && (actions.length === 1 || !one.includes(':')),
  );
  const isFirst = useStanding(agent)?.mayCall === 'ungranted';
  return (
    <>
      <TextInput
        name="principal"
        label="Principal"
        required
        data-autofocus
        placeholder="did:web:…"
        description="Whom the agent acts for."
      />
      <TextInput
        name="actions"
        data-member="action_classes"
        label="Actions"
        required
        value={typed.actions}
        onChange={({ target }) => setTyped({ ...typed, actions: target.value })}
        description={`Put commas between them. ${CALL_ACTION} is any call through the gateway.`}
      />
      {actions.length === 0 && <Objection text="Name at least one action." />}
      <TextInput
        name="resources"
        data-member="resource_scope"
        label="Resources"
        placeholder="Any"
        value={typed.resources}
        onChange={({ target }) => setTyped({ ...typed, resources: target.value })}
        description={isForCalls ? 'The agents that it may call.' : 'Each as TYPE:ID.'}
      />
      {typed.resources.trim() && resources.length === 0 && (
        <Objection text="Name a resource, or leave the field empty for any." />
      )}
      {callees.map((callee) => (
        <KnownCallee key={callee} agent={callee} />
      ))}
      <ExpiryField />
      {isForCalls && isFirst ? (
        <Notice tone="wait" title="This is its first grant for calls, and cannot be undone">
          From now on each of its calls needs a grant in force.{' '}
          {callees.length > 0 && (
            <>
              It can then call only <Written text={callees.join(', ')} />.{' '}
            </>
          )}
          Once its last grant expires or is revoked, it can call nobody.
        </Notice>
      ) : (
        <p className="dim">
          From its first grant for an action, an agent always needs one in force for that action.
        </p>
      )}
    </>
  );
}

export function NewGrant({ agent }: { agent: string }): ReactNode {
  return (
    <Action
      operation="issueGrant"
      about={{ agent }}
      label="Record a grant"
      title="Record a grant"
      confirm="Record"
      button={SMALL}
      input={(fields) => ({
        principal: fields.principal,
        action_classes: listOf(fields.actions),
        resource_scope: fields.resources ? listOf(fields.resources) : undefined,
        effective_until: expiryOf(fields),
      })}
      done="The grant is recorded."
    >
      <GrantFields agent={agent} />
    </Action>
  );
}
