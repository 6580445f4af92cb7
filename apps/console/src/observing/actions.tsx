import type { Observed, Suggestion } from '@handfast/contracts';
import { type ButtonProps, NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { Action } from '../parts/action.tsx';
import { AgentInput } from '../parts/filters.tsx';
import { nameOf } from '../parts/links.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { countOf } from '../ui/words.ts';

interface ObserveProps {
  /** If it is not given, the dialog asks for it. */
  agent?: string;
  /** What is to be changed, of an agent that is observed already. */
  current?: Observed;
  button?: ButtonProps;
}

export function Observe({ agent, current, button }: ObserveProps): ReactNode {
  const name = agent ? nameOf(agent) : 'an agent';
  return (
    <Action
      operation="observeAgent"
      label={current ? 'Change' : agent ? 'Observe' : 'Observe an agent'}
      title={`Observe ${name}`}
      confirm="Observe"
      button={button}
      input={(fields) => ({
        agent: agent ?? fields.agent ?? '',
        seconds: Number(fields.days) * 86_400,
        from: fields.from?.split(/[\s,]+/).filter(Boolean) ?? [],
        perMinute: Number(fields.perMinute),
      })}
      done="Its calls are being observed."
    >
      <Notice tone="wait">
        It will be given calls that have no credential or no connection, and they are recorded.
        Guardrails and suspensions still apply.
      </Notice>
      {!agent && <AgentInput name="agent" label="Agent" required />}
      <NativeSelect
        name="days"
        label="From now, for"
        defaultValue="14"
        data={[1, 7, 14, 30, 90].map((days) => ({ value: `${days}`, label: countOf(days, 'day') }))}
      />
      <TextInput
        name="from"
        label="Take calls with no credential from"
        description="CIDR ranges, loopback or private. Keep partners' addresses out."
        required
        defaultValue={current?.from.join(', ') ?? 'loopback, private'}
      />
      <TextInput
        name="perMinute"
        label="Most such calls a minute, from one address"
        type="number"
        min={1}
        required
        defaultValue={current?.perMinute ?? 600}
      />
    </Action>
  );
}

const callsOf = (rows: { calls: number }[]): number =>
  rows.reduce((sum, { calls }) => sum + calls, 0);

function Unready({ agreements, uncovered, unidentified, unread }: Suggestion): ReactNode {
  const unpaired = callsOf([...agreements, ...uncovered]);
  const unknown = callsOf(unidentified) + unread;
  if (unpaired + unknown === 0)
    return <Notice tone="good">No call of the last week still lacks a credential or terms.</Notice>;
  return (
    <Notice tone="wait" title="Calls like these, of the last week, will be refused">
      {unpaired > 0 && <div>{countOf(unpaired, 'call')} from agents that still have no terms</div>}
      {unknown > 0 && <div>{countOf(unknown, 'call')} with no credential</div>}
    </Notice>
  );
}

function Readiness({ agent }: { agent: string }): ReactNode {
  return (
    <Loaded query={useRead('suggestAgreements', { agent }, { fresh: true })}>
      {(seen) => <Unready {...seen} />}
    </Loaded>
  );
}

export function Enforce({ agent, button }: { agent: string; button?: ButtonProps }): ReactNode {
  return (
    <Action
      operation="stopObserving"
      about={{ agent }}
      label="Enforce"
      title={`Stop observing ${nameOf(agent)}?`}
      button={button}
      done={`Every call to ${nameOf(agent)} now needs terms.`}
    >
      <p>Every call will need a credential and terms. Observed calls that are running are ended.</p>
      <Readiness agent={agent} />
    </Action>
  );
}

/** For an agent's page: whichever of the two it is not doing. */
export function ObserveOrEnforce({ agent }: { agent: string }): ReactNode {
  const { data } = useRead('listObserved', { agent });
  return data && (data.items.length > 0 ? <Enforce agent={agent} /> : <Observe agent={agent} />);
}
