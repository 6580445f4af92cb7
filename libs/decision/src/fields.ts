import type { Read } from '@handfast/cedar';
import { COUNTERS } from './meters.ts';
import { nearestOf } from './nearest.ts';

/** What a value always has. A caller chooses the other members of an `open` one. */
export interface Shape {
  members: Record<string, Shape>;
  open?: true;
  /** Some calls lack the value itself. */
  optional?: true;
}

const PLAIN: Shape = { members: {} };
const OPEN: Shape = { members: {}, open: true };

const plain = (...names: string[]): Shape['members'] =>
  Object.fromEntries(names.map((name) => [name, PLAIN]));

/** What `cedarRequestOf` gives a rule. */
export const VARIABLES = {
  principal: {
    members: {
      ...plain('connection_id', 'owner_did', 'owner'),
      labels: OPEN,
      user: { members: plain('sub', 'issuer', 'groups'), optional: true },
    },
  },
  action: PLAIN,
  resource: OPEN,
  context: {
    open: true,
    members: {
      call: {
        members: {
          ...plain('text', 'mediaTypes', 'kinds', 'structured', 'fields', 'size'),
          data: OPEN,
        },
      },
      time: { members: plain('unix', 'hour', 'weekday') },
      ...plain('callee', ...Object.keys(COUNTERS)),
    },
  },
} satisfies Record<string, Shape>;

/** What is wrong with a path, in words that follow "The rule". */
export interface Slip {
  path: string[];
  /** No call can have it. Otherwise this is only a warning. */
  isFault: boolean;
  text: string;
}

const MAX_SHOWN_LENGTH = 200;

function written([root, ...names]: string[]): string {
  const steps = names.map((name) =>
    /^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`,
  );
  return `${root}${steps.join('')}`.slice(0, MAX_SHOWN_LENGTH);
}

function memberOf({ members }: Shape, name: string): Shape | undefined {
  return Object.hasOwn(members, name) ? members[name] : undefined;
}

function unguarded(path: string[]): Slip {
  const text = `reads ${written(path)} without \`has\`, so it denies a call that lacks it.`;
  return { path, isFault: false, text };
}

function slipOf({ path, isGuarded }: Read, mustGuard: boolean): Slip | undefined {
  // An entity's literal may name the resource, whose attributes are the caller's.
  let shape = memberOf({ members: VARIABLES }, path[0] ?? '') ?? OPEN;
  for (const [index, name] of path.slice(1).entries()) {
    const member = memberOf(shape, name);
    const [parent, own] = [path.slice(0, index + 1), path.slice(0, index + 2)];
    if (member?.optional && own.length === path.length && mustGuard && !isGuarded)
      return unguarded(path);
    if (member) {
      shape = member;
      continue;
    }
    const nearest = nearestOf(name, Object.keys(shape.members));
    const hint = nearest
      ? `The nearest is ${written([...parent, nearest.name])}.`
      : `${written(parent)} has no fields.`;
    if (!shape.open)
      return {
        path: own,
        isFault: true,
        text: `names ${written(own)}, which no call has. ${hint}`,
      };
    if (nearest?.isClose) {
      const text = `names ${written(own)}, which is the caller's claim and no key of the gateway's. ${hint}`;
      return { path: own, isFault: false, text };
    }
    return isGuarded || !mustGuard ? undefined : unguarded(path);
  }
  return undefined;
}

/** One for each path. An error in a `permit` only grants nothing, so it need not test first. */
export function slipsOf(reads: Read[], effect: 'permit' | 'forbid'): Slip[] {
  const slips = new Map<string, Slip>();
  for (const read of reads) {
    const slip = slipOf(read, effect === 'forbid');
    if (!slip) continue;
    slips.delete(written(slip.path.slice(0, -1)));
    slips.set(written(slip.path), slip);
  }
  return [...slips.values()];
}
