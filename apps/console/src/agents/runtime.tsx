import type { HostedAgent } from '@handfast/contracts';
import { Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useHistoryState } from 'wouter/use-browser-location';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { pathWith } from '../parts/address.ts';
import { LinkIf } from '../parts/links.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Time } from '../ui/time.tsx';
import { numberOf } from '../ui/words.ts';
import { Health, HealthNotice } from './health.tsx';
import { factsOfReach, Warnings } from './reach.tsx';
import { reachOfAgent, RuntimeFields } from './runtime-fields.tsx';
import { runtimeOf } from './settings.ts';

const KINDS = { a2a: 'A2A agent', webhook: 'Webhook', worker: 'Workers' };

export const runtimeKindOf = ({ runtime }: HostedAgent): string =>
  runtime ? KINDS[runtime.kind] : 'Only makes calls';

function RuntimeFacts({ agent }: { agent: HostedAgent }): ReactNode {
  const { name, upstream } = agent;
  const reach = upstream && reachOfAgent(agent);
  return (
    <Loaded query={useRead('showRuntime', { agent: name }, { live: true })}>
      {(health) => (
        <>
          <HealthNotice health={health}>
            <LinkIf to={pathWith('/tasks', { callee: name, state: 'failed' })} needs="listTasks">
              See its failed tasks.
            </LinkIf>
          </HealthNotice>
          <Facts
            of={{
              Health: <Health status={health.status} />,
              Kind: runtimeKindOf(agent),
              URL: upstream && <code>{upstream}</code>,
              ...(reach && factsOfReach(reach)),
              'Last contact': health.status !== 'failing' && health.lastContactAt && (
                <Time at={health.lastContactAt} />
              ),
              Tasks: `${numberOf(health.running)} running, ${numberOf(health.waiting)} waiting`,
            }}
          />
        </>
      )}
    </Loaded>
  );
}

export function RuntimePanel({ agent }: { agent: HostedAgent }): ReactNode {
  const { name, runtime } = agent;
  // Those of adding the agent come with the step to this page.
  const arrival = useHistoryState<{ warnings?: string[] } | null>();
  const [warnings, setWarnings] = useState(arrival?.warnings);
  const refreshing = {
    operation: 'refreshAgent',
    about: { agent: name },
    button: SMALL,
    onDone: (refreshed: { warnings?: string[] }): void => setWarnings(refreshed.warnings),
  } as const;
  const actions = (
    <Group gap="xs">
      {runtime?.kind === 'a2a' && (
        <Action
          {...refreshing}
          label="Refresh"
          title="Read the runtime's card again"
          done="The card is read and signed."
        >
          <p>
            The gateway then signs and publishes the agent's own card anew. If it cannot reach the
            runtime, it says why, and changes nothing.
          </p>
        </Action>
      )}
      <Action
        {...refreshing}
        label={runtime ? 'Change runtime' : 'Add a runtime'}
        title={`What answers for ${name}`}
        confirm="Save"
        input={runtimeOf}
        done="The runtime is saved."
      >
        <RuntimeFields agent={agent} />
      </Action>
    </Group>
  );
  return (
    <Panel title="Runtime" actions={actions}>
      <Warnings of={warnings} />
      {runtime ? (
        <RuntimeFacts agent={agent} />
      ) : (
        <p className="dim">This agent only makes calls, so nothing answers for it.</p>
      )}
    </Panel>
  );
}
