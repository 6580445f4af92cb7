import type { PolicyJson } from '@cedar-policy/cedar-wasm/nodejs';
import { MAX_LEVELS } from './levels.ts';

/** Such as `['context', 'call', 'text']`. It starts with a variable, or with an entity's literal. */
type Path = string[];

/** An attribute that a statement names. */
export interface Read {
  path: Path;
  /** It is only tested for, or is read only once `has` has found it. */
  isGuarded: boolean;
}

/** What is known of an expression: the paths that it may be, and what each outcome proves present. */
interface Known {
  paths?: Path[];
  ifTrue?: string[];
  ifFalse?: string[];
}

interface Operands {
  left: unknown;
  right: unknown;
  arg: unknown;
  if: unknown;
  then: unknown;
  else: unknown;
  attr: string | string[];
}

const keyOf = (path: Path): string => JSON.stringify(path);

const negated = ({ ifTrue, ifFalse }: Known): Known => ({ ifTrue: ifFalse, ifFalse: ifTrue });

function both(left: Known, right: Known): Known {
  const lacking = new Set([...(left.ifTrue ?? []), ...(right.ifFalse ?? [])]);
  return {
    ifTrue: [...(left.ifTrue ?? []), ...(right.ifTrue ?? [])],
    ifFalse: left.ifFalse?.filter((key) => lacking.has(key)),
  };
}

/** In the order of evaluation, and each path after the shorter ones on the way to it. */
export function readsOf({ conditions }: PolicyJson): Read[] {
  const reads: Read[] = [];

  function visit(expression: unknown, present: string[]): Known {
    if (typeof expression !== 'object' || expression === null) return {};
    const [operator, operand] = Object.entries(expression)[0] as [string, unknown];
    const operands = operand as Operands;
    const given = (more: string[] = []): string[] => [...present, ...more];
    switch (operator) {
      case 'Var':
        return { paths: [[operand as string]] };
      case 'Value': {
        const entity = (operand as { __entity?: { type: string; id: string } }).__entity;
        return { paths: entity && [[`${entity.type}::${JSON.stringify(entity.id)}`]] };
      }
      case '.': {
        const name = operands.attr as string;
        const { Record: record } = operands.left as { Record?: Record<string, unknown> };
        if (record) {
          const members = Object.entries(record);
          return new Map(members.map(([key, one]) => [key, visit(one, present)])).get(name) ?? {};
        }
        const paths = visit(operands.left, present).paths?.map((path) => [...path, name]) ?? [];
        for (const path of paths) reads.push({ path, isGuarded: present.includes(keyOf(path)) });
        return { paths };
      }
      case 'has': {
        const [names, { paths = [] }] = [[operands.attr].flat(), visit(operands.left, present)];
        const tested = paths.flatMap((path) =>
          names.slice(0, MAX_LEVELS).map((_, index) => [...path, ...names.slice(0, index + 1)]),
        );
        for (const path of tested) reads.push({ path, isGuarded: true });
        return { ifTrue: paths.length === 1 ? tested.map(keyOf) : [] };
      }
      case '!':
        return negated(visit(operands.arg, present));
      case '&&': {
        const left = visit(operands.left, present);
        return both(left, visit(operands.right, given(left.ifTrue)));
      }
      case '||': {
        const left = visit(operands.left, present);
        return negated(both(negated(left), negated(visit(operands.right, given(left.ifFalse)))));
      }
      case 'if-then-else': {
        const { ifTrue, ifFalse } = visit(operands.if, present);
        const arms = [visit(operands.then, given(ifTrue)), visit(operands.else, given(ifFalse))];
        return { paths: arms.flatMap(({ paths = [] }) => paths) };
      }
      case 'like':
        visit(operands.left, present);
        return {};
      default:
        for (const inner of Object.values(operand as object)) visit(inner, present);
        return {};
    }
  }

  // Each clause is evaluated only if those before it hold.
  const present: string[] = [];
  for (const { kind, body } of conditions) {
    const { ifTrue = [], ifFalse = [] } = visit(body, present);
    present.push(...(kind === 'when' ? ifTrue : ifFalse));
  }
  return reads;
}
