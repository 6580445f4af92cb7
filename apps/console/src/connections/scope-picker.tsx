import type { ListedScope } from '@handfast/contracts';
import { Input, NativeSelect, TextInput, VisuallyHidden } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { ScopeChoice } from '../consent/scope-choice.tsx';
import { sentenceOf } from '../ui/words.ts';
import { fieldOf, schemaOf, type Selection, textOf } from './selections.ts';
import { NAMES_HINT } from './words.ts';

/** From this many on, a catalog can be searched. */
const MANY = 7;

const refuseForm = (input: HTMLInputElement | null): void =>
  input?.setCustomValidity('Pick a scope.');

function Parameters({ scope, saved }: { scope: ListedScope; saved?: Selection }): ReactNode {
  const { properties, required } = schemaOf(scope);
  const fields = Object.entries(properties).map(([name, parameter]) => {
    const { type, enum: options, default: usual } = parameter;
    const isRequired = required.includes(name);
    const defaultValue = textOf(parameter, saved?.params[name]);
    const shared = {
      name: fieldOf(scope.id, name),
      label: sentenceOf(name) + (isRequired || usual !== undefined ? '' : ' (optional)'),
      // An empty list may have been saved.
      required: isRequired && (!saved || defaultValue !== ''),
      defaultValue,
      size: 'xs',
    };
    if (options) return <NativeSelect key={name} {...shared} data={['', ...options]} />;
    const isNumber = type === 'integer' || type === 'number';
    return (
      <TextInput
        key={name}
        {...shared}
        inputMode={isNumber ? 'decimal' : 'text'}
        description={type === 'array' && NAMES_HINT}
      />
    );
  });
  return fields.length > 0 && <div className="pair-of-fields">{fields}</div>;
}

interface Props {
  scopes: ListedScope[];
  initial: string[];
  /** The selections that are being changed. */
  saved?: Selection[];
  /** The API reads an offer of nothing as the widest scope, which an empty picker must not mean. */
  isRequired: boolean;
}

export function ScopePicker({ scopes, initial, saved, isRequired }: Props): ReactNode {
  const [picked, setPicked] = useState(
    initial.filter((id) => scopes.some((scope) => scope.id === id)),
  );
  const [search, setSearch] = useState('');
  const shown = scopes.filter(
    ({ id, label, description }) =>
      picked.includes(id) ||
      `${id} ${label} ${description}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <div className="stack tight">
      {scopes.length >= MANY && (
        <TextInput
          type="search"
          aria-label="Search scopes"
          placeholder="Search scopes"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {shown.map((scope) => (
        <ScopeChoice
          key={scope.id}
          scope={scope}
          name={fieldOf(scope.id)}
          checked={picked.includes(scope.id)}
          onChange={({ target }) =>
            setPicked(
              target.checked ? [...picked, scope.id] : picked.filter((id) => id !== scope.id),
            )
          }
        >
          {picked.includes(scope.id) && (
            <Parameters scope={scope} saved={saved?.find(({ id }) => id === scope.id)} />
          )}
        </ScopeChoice>
      ))}
      {isRequired && picked.length === 0 && (
        <Input.Error>
          Pick at least one, or add rules of your own.
          <VisuallyHidden component="input" aria-label="Scopes" tabIndex={-1} ref={refuseForm} />
        </Input.Error>
      )}
    </div>
  );
}
