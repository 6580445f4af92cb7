import type { ScopeSelection } from '@handfast/arp';
import { InvalidArgumentError } from 'commander';
import { parseKeyword } from '../usage.ts';

const FORM = `Give ID, ID:NAME=VALUE,NAME=VALUE or JSON such as '{"id":"...","params":{}}'.`;

/** In `ID:a=1,b=x,y` an item with no `=` continues the value before it, and so makes a list. */
export function parseScope(text: string): ScopeSelection {
  if (text.trim().startsWith('{')) {
    try {
      return JSON.parse(text) as ScopeSelection;
    } catch {
      throw new InvalidArgumentError(FORM);
    }
  }
  const [, id = '', rest = ''] = /^([^:]*):?(.*)$/s.exec(text) ?? [];
  const params = new Map<string, string>();
  for (const item of rest.trim() === '' ? [] : rest.split(/,(?=\s*\w+\s*=)/)) {
    const [, name, value = ''] = /^\s*(\w+)\s*=(.*)$/s.exec(item) ?? [];
    if (name === undefined) throw new InvalidArgumentError(FORM);
    if (params.has(name))
      throw new InvalidArgumentError(`Give ${name} once. For a list: ${name}=a,b`);
    params.set(name, value.trim());
  }
  return { id: parseKeyword(id), params: Object.fromEntries(params) };
}
