import type { Value } from './parameters.ts';

const LONE_BLOCK_TAG = /^[ \t]*(\{\{(?:#if \w+|else|\/if)\}\})[ \t]*\n/gm;
const IF_BLOCK = /\{\{#if (\w+)\}\}(.*?)(?:\{\{else\}\}(.*?))?\{\{\/if\}\}/gs;

/** The part of Handlebars that ARP's catalog uses. The output must match ARP's to the byte. */
export function render(template: string, values: Map<string, Value>): string {
  function isTrue(name: string): boolean {
    if (name.endsWith('_flag')) return values.get(name.slice(0, -'_flag'.length)) === 'yes';
    const value = values.get(name);
    return Array.isArray(value) ? value.length > 0 : Boolean(value);
  }
  function textOf(name: string): string {
    if (values.has(name)) return String(values.get(name));
    const [, base = '', form] = /^(.+)_(json|display|human|actions)$/.exec(name) ?? [];
    const value = values.get(base) ?? [];
    if (form === 'json') return JSON.stringify(value);
    const items = [value].flat();
    // This form is ours: a list of names as a Cedar set of actions.
    if (form === 'actions') return `[${items.map((item) => `Action::"${item}"`).join(', ')}]`;
    return form === 'human' ? items.join(', ').replaceAll('_', ' ') : items.join(', ');
  }
  return template
    .replace(LONE_BLOCK_TAG, '$1')
    .replace(IF_BLOCK, (_, name: string, then: string, otherwise?: string) =>
      isTrue(name) ? then : (otherwise ?? ''),
    )
    .replace(/\{\{(\w+)\}\}/g, (_, name: string) => textOf(name));
}

/** Stands for any value. It can be a number or text. */
export const SAMPLE_VALUE = '1029384756';

/** A template with all of its optional parts, and with none, for checks that come before any values. */
export function samplesOf(template: string): string[] {
  const samples = ['$2', '$3'].map((arm) =>
    template
      .replace(IF_BLOCK, arm)
      .replace(/\{\{\w+_(?:json|actions)\}\}/g, '[]')
      .replace(/\{\{\w+\}\}/g, SAMPLE_VALUE),
  );
  return [...new Set(samples)];
}
