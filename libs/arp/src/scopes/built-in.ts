import { checksumOf } from '@handfast/json';
import type { Catalog, Scope } from './catalog.ts';

export const CONVERSE_SCOPE = 'a2a.converse';

const common = {
  version: '1.0.0',
  category: 'messaging',
  obligations_forced: [],
  implies: [],
  conflicts_with: [],
  step_up_required: false,
};

const scopes: Scope[] = [
  {
    ...common,
    id: CONVERSE_SCOPE,
    label: 'Converse',
    description: 'The peer may send the agent any message, and read its replies.',
    risk: 'medium',
    parameters: [],
    cedar_template: `permit (
  principal == Agent::"{{audience_did}}",
  action == Action::"relay_to_principal",
  resource == Principal::"self"
);`,
    consent_text_template: 'Send any message to the agent and read its replies.',
  },
  {
    ...common,
    id: 'a2a.invoke',
    label: 'Named actions',
    description:
      'The peer may ask for the listed actions, naming one in the metadata of its message.',
    risk: 'medium',
    parameters: [
      { name: 'actions', type: 'ActionList', required: true, validation: 'at-least-one' },
    ],
    cedar_template: `permit (
  principal == Agent::"{{audience_did}}",
  action in {{actions_actions}},
  resource
);`,
    consent_text_template: 'Ask the agent for these actions: {{actions_display}}.',
  },
  {
    ...common,
    id: 'a2a.structured',
    label: 'Structured calls',
    description:
      'The peer may send only data parts, with the listed fields and within a size. One field can be held to a whole number up to a maximum.',
    risk: 'low',
    parameters: [
      { name: 'fields', type: 'FieldList', required: true, validation: 'at-least-one' },
      {
        name: 'max_bytes',
        type: 'Integer',
        required: true,
        default: 4096,
        validation: '128..1048576',
      },
      { name: 'action', type: 'String', required: false },
      {
        name: 'amount_field',
        type: 'String',
        required: false,
        requires: 'max_amount',
        among: 'fields',
      },
      {
        name: 'max_amount',
        type: 'Integer',
        required: false,
        validation: '0..1000000000000',
        requires: 'amount_field',
      },
    ],
    cedar_template: `permit (
  principal == Agent::"{{audience_did}}",
  action in [Action::"relay_to_principal"{{#if action}}, Action::"{{action}}"{{/if}}],
  resource
) when {
  context.call.structured &&
  {{fields_json}}.containsAll(context.call.fields) &&
{{#if amount_field}}
  context.call.data["{{amount_field}}"] >= 0 &&
  context.call.data["{{amount_field}}"] <= {{max_amount}} &&
{{/if}}
  context.call.size <= {{max_bytes}}
};`,
    consent_text_template:
      'Send the agent data of up to {{max_bytes}} bytes{{#if action}} for the action {{action}}{{/if}}, with no text or file part and no fields but {{fields_display}}.{{#if amount_field}} The field {{amount_field}} must be a whole number from 0 to {{max_amount}}.{{/if}}',
  },
];

export function catalogOf(given: Scope[]): Catalog {
  const sorted = given.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return {
    version: 'v1',
    updated_at: '2026-12-25T00:00:00Z',
    scope_count: sorted.length,
    checksum: checksumOf(sorted),
    scopes: sorted,
  };
}

export const BUILT_IN_CATALOG: Catalog = catalogOf(scopes);

export function isBuiltIn({ id }: Scope): boolean {
  return scopes.some((scope) => scope.id === id);
}
