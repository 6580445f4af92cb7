import type { EntityUidJson, PolicyJson, TypeAndId } from '@cedar-policy/cedar-wasm/nodejs';
import { mentionsOf } from './mentions.ts';

/** What can be told of a statement without a request. */
export interface Outline {
  id: string;
  text: string;
  effect: 'permit' | 'forbid';
  /** Null if its head admits any action. */
  actions: string[] | null;
  /** An entity that its head admits. Null if it admits any. */
  resource: TypeAndId | null;
  /** Whether its conditions read the context or the resource's attributes. */
  readsRequest: boolean;
  /** Cedar's `in` is for entities. Given text it fails, whatever the request. */
  hasTextAfterIn: boolean;
}

const uidOf = (uid: EntityUidJson): TypeAndId => ('__entity' in uid ? uid.__entity : uid);

function actionsOf({ action }: PolicyJson): string[] | null {
  if ('entities' in action) return action.entities.map((uid) => uidOf(uid).id);
  return 'entity' in action ? [uidOf(action.entity).id] : null;
}

function resourceOf({ resource }: PolicyJson): TypeAndId | null {
  if ('entity' in resource) return uidOf(resource.entity);
  return 'entity_type' in resource ? { type: resource.entity_type, id: 'any' } : null;
}

function hasTextAfterIn(node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return false;
  const right = (node as { in?: { right?: { Set?: { Value?: unknown }[] } } }).in?.right;
  return (
    right?.Set?.some(({ Value }) => typeof Value === 'string') ||
    Object.values(node).some(hasTextAfterIn)
  );
}

export function outlineOf(id: string, text: string, policy: PolicyJson): Outline {
  return {
    id,
    text,
    effect: policy.effect,
    actions: actionsOf(policy),
    resource: resourceOf(policy),
    readsRequest: Object.values(mentionsOf([policy])).some(
      ({ whole, members }) => whole || members.size > 0,
    ),
    hasTextAfterIn: hasTextAfterIn(policy.conditions),
  };
}
