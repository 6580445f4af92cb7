import {
  Autocomplete,
  type AutocompleteProps,
  Button,
  NativeSelect,
  Switch,
  TextInput,
} from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { useRead } from '../api/hooks.ts';
import { Empty } from '../ui/states.tsx';
import { sentenceOf } from '../ui/words.ts';
import { useFilters } from './address.ts';

/** A field that suggests the hosted agents, and takes any other name or DID too. */
export function AgentInput(props: AutocompleteProps): ReactNode {
  const [isWanted, setWanted] = useState(false);
  const agents = useRead('listAgents', { limit: 200 }, { enabled: isWanted });
  return (
    <Autocomplete
      data={agents.data?.items.map(({ name }) => name) ?? []}
      limit={8}
      onFocus={() => setWanted(true)}
      {...props}
    />
  );
}

/** What is being typed for a filter. It follows the address when something else changes that. */
export function useTyped(name: string): [string, (text: string) => void, (text: string) => void] {
  const [{ [name]: applied = '' }, change] = useFilters();
  const [typed, setTyped] = useState({ applied, text: applied });
  if (typed.applied !== applied)
    setTyped({ applied, text: typed.text.trim() === applied ? typed.text : applied });
  return [
    typed.text,
    (text) => setTyped({ applied, text }),
    (text) => change({ [name]: text.trim() }),
  ];
}

export function AgentFilter({ width }: { width?: number }): ReactNode {
  const [text, type, apply] = useTyped('agent');
  return (
    <AgentInput
      size="xs"
      w={width}
      aria-label="Agent"
      placeholder="Any agent"
      value={text}
      onChange={(value) => (value ? type(value) : (type(''), apply('')))}
      onOptionSubmit={apply}
      onBlur={() => apply(text)}
      onKeyDown={({ key }) => key === 'Enter' && apply(text)}
    />
  );
}

export function TextFilter({
  name,
  label,
  wide,
}: {
  name: string;
  label: string;
  wide?: boolean;
}): ReactNode {
  const [text, type, apply] = useTyped(name);
  const applySoon = useDebouncedCallback(apply, 300);
  return (
    <TextInput
      type="search"
      size="xs"
      flex={wide ? '1 1 14rem' : undefined}
      aria-label={label}
      placeholder={label}
      value={text}
      onChange={({ target }) => (type(target.value), applySoon(target.value))}
    />
  );
}

interface ChoiceProps {
  name: string;
  label: string;
  options: string[];
  labelOf?: (option: string) => string;
}

export function ChoiceFilter({
  name,
  label,
  options,
  labelOf = sentenceOf,
}: ChoiceProps): ReactNode {
  const [filters, change] = useFilters();
  return (
    <NativeSelect
      size="xs"
      aria-label={label}
      value={filters[name] ?? ''}
      onChange={({ target }) => change({ [name]: target.value })}
      data={[
        { value: '', label: `Any ${label.toLowerCase()}` },
        ...options.map((value) => ({ value, label: labelOf(value) })),
      ]}
    />
  );
}

/** A filter that a link has set, and that can only be taken off. */
export function FixedFilter({ name }: { name: string }): ReactNode {
  const [{ [name]: value }, change] = useFilters();
  return (
    value && (
      <Button
        size="xs"
        variant="default"
        aria-label={`Remove the filter on the ${name} ${value}`}
        rightSection="×"
        onClick={() => change({ [name]: undefined })}
      >
        {sentenceOf(name)} {value.slice(0, 18)}
      </Button>
    )
  );
}

export function LiveSwitch({ live, toggle }: { live: boolean; toggle: () => void }): ReactNode {
  return <Switch size="xs" ml="auto" label="Live" checked={live} onChange={toggle} />;
}

/** Tells a list with nothing in it from one of which the filters leave nothing. */
export function NoRows({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const [filters] = useFilters();
  return Object.keys(filters).length > 0 ? (
    <Empty title="Nothing matches">Try fewer filters.</Empty>
  ) : (
    <Empty title={title}>{children}</Empty>
  );
}
