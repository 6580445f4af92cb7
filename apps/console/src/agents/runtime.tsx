import type { HostedAgent } from '@handfast/contracts';
import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { numberOf, sentenceOf } from '../ui/words.ts';

const KINDS = { a2a: 'A2A agent', webhook: 'Webhook', worker: 'Workers' };

export const runtimeKindOf = ({ runtime }: HostedAgent): string =>
  runtime ? KINDS[runtime.kind] : 'Only makes calls';

export function Health({ status }: { status: string }): ReactNode {
  return <Status value={status} label={status === 'unknown' ? 'Not called yet' : undefined} />;
}

export function RuntimePanel({ agent }: { agent: HostedAgent }): ReactNode {
  const { name, runtime, upstream } = agent;
  const health = useRead('showRuntime', { agent: name }, { live: true, enabled: runtime !== null });
  if (!runtime) {
    return (
      <Panel title="Runtime">
        <p className="dim">This agent only makes calls, so nothing answers for it.</p>
      </Panel>
    );
  }

  const refresh = runtime.kind === 'a2a' && (
    <Action
      operation="refreshAgent"
      label="Refresh"
      title="Read the runtime's card again"
      button={SMALL}
      about={{ agent: name }}
      input={({ url }) => ({ upstream: url })}
      done="The card is read and signed."
    >
      <p>The gateway then signs and publishes the agent's own card anew.</p>
      <TextInput
        name="url"
        label="New URL"
        description="Leave it empty unless the runtime has moved."
      />
    </Action>
  );
  return (
    <Panel title="Runtime" actions={refresh}>
      <Loaded query={health}>
        {({ status, failure, lastContactAt, running, waiting }) => (
          <Facts
            of={{
              Health: <Health status={status} />,
              'Last failure': failure && sentenceOf(failure),
              Kind: runtimeKindOf(agent),
              URL: upstream && <code>{upstream}</code>,
              Credential: runtime.hasCredential && 'Stored',
              'Last contact': lastContactAt && <Time at={lastContactAt} />,
              Tasks: `${numberOf(running)} running, ${numberOf(waiting)} waiting`,
            }}
          />
        )}
      </Loaded>
    </Panel>
  );
}
