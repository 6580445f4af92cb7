import type { Scope } from '../scopes/catalog.ts';
import type { DidcommMessage } from './envelope.ts';

type Body = DidcommMessage['body'];

/** A typed action, as an A2A message carries it in its metadata. The gate validates it. */
export interface ClaimedAction {
  action: unknown;
  resource?: unknown;
  context?: unknown;
}

function resourceOf(template: string, body: Body): object | undefined {
  const [, type, id = ''] = /resource (?:==|in) (\w+)::"([^"]+)"/.exec(template) ?? [];
  const parameter = /^\{\{(\w+)\}\}$/.exec(id)?.[1];
  const value = parameter ? body[parameter] : id;
  return type && typeof value === 'string' && value ? { type, id: value } : undefined;
}

/**
 * The action that an ARP request asks for, or nothing for plain text. `scope` is the one whose id
 * the request gives as its action, if there is one.
 */
export function claimOf(
  { type, body }: Pick<DidcommMessage, 'type' | 'body'>,
  scope?: Scope,
): ClaimedAction | undefined {
  const { text, action, resource, context } = body;
  if (typeof text === 'string' && action === undefined && resource === undefined) return undefined;
  const template = scope?.cedar_template ?? '';
  return {
    action:
      /action (?:== |in \[\s*)Action::"(\w+)"/.exec(template)?.[1] ??
      action ??
      type.split('/').at(-1),
    resource: resource ?? resourceOf(template, body),
    context,
  };
}
