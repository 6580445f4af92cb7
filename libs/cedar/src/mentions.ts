import type { PolicyJson } from '@cedar-policy/cedar-wasm/nodejs';
import { digitsOf } from '@handfast/json/exact-numbers';

/** The attribute paths that rules read, as a tree. A leaf that is not `whole` is only tested for. */
export interface Mention {
  whole: boolean;
  members: Map<string, Mention>;
}
export type Mentions = Record<'context' | 'resource', Mention>;

const unmentioned = (): Mention => ({ whole: false, members: new Map() });

function descend(from: Mention, path: string[]): Mention {
  return path.reduce((parent, name) => {
    const member = parent.members.get(name) ?? unmentioned();
    parent.members.set(name, member);
    return member;
  }, from);
}

export function mentionsOf(policies: PolicyJson[]): Mentions {
  const mentions = { context: unmentioned(), resource: unmentioned() };

  /** Gives the path that an expression names, if it is one. */
  function pathOf(expression: unknown): Mention | undefined {
    if (typeof expression !== 'object' || expression === null) return undefined;
    const [operator, operand] = (Object.entries(expression)[0] ?? []) as [string?, unknown?];
    if (operator === 'Var')
      return operand === 'context' || operand === 'resource' ? mentions[operand] : undefined;
    if (operator === '.' || operator === 'has') {
      const { left, attr } = operand as { left: unknown; attr: string | string[] };
      const [path, parent] = [[attr].flat(), pathOf(left)];
      // Any other expression may give the resource, as `Project::"a".owner` can.
      if (!parent) descend(mentions.resource, path.slice(0, 1)).whole = true;
      const member = parent && descend(parent, path);
      return operator === '.' ? member : undefined;
    }
    if (operator !== 'Value') Object.values(operand ?? {}).forEach(use);
    return undefined;
  }

  function use(expression: unknown): void {
    const path = pathOf(expression);
    // The resource itself is a reference, which shows none of its attributes.
    if (path && path !== mentions.resource) path.whole = true;
  }

  for (const { conditions } of policies) for (const { body } of conditions) use(body);
  return mentions;
}

function joined(a: Mention, b: Mention): Mention {
  const members = new Map(a.members);
  for (const [name, member] of b.members)
    members.set(name, joined(members.get(name) ?? unmentioned(), member));
  return { whole: a.whole || b.whole, members };
}

export function unionOf(a: Mentions, b: Mentions): Mentions {
  return { context: joined(a.context, b.context), resource: joined(a.resource, b.resource) };
}

/** What the rules can see of a value. Where they test only that it is there, `true` stands in. */
export function keepMentioned(value: unknown, { whole, members }: Mention): unknown {
  if (whole || value === null) return value;
  if (typeof value !== 'object' || Array.isArray(value) || digitsOf(value)) return true;
  const record = value as Record<string, unknown>;
  const present = [...members].filter(
    ([name]) => Object.hasOwn(record, name) && record[name] !== undefined,
  );
  return Object.fromEntries(
    present.map(([name, member]) => [name, keepMentioned(record[name], member)]),
  );
}
