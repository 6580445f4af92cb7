import type { JsonObject } from '@handfast/a2a';
import { canonicalJson } from '@handfast/json';
import { z } from 'zod';
import type { Card, Skill } from './read-card.ts';
import { clip } from './warnings.ts';

const Classification = z.enum(['breaking', 'indeterminate', 'compatible']);
type Classification = z.infer<typeof Classification>;

/** ARPA closes this schema. Each `detail` starts with the change's own classification. */
export const Compatibility = z.object({
  previous_digest: z.string(),
  current_digest: z.string(),
  classification: Classification,
  changes: z.array(z.object({ kind: z.string(), path: z.string(), detail: z.string() })),
  evaluated_at: z.string(),
  profile: z.literal('arpa-a2a-card-compatibility-1.0'),
});
export type Compatibility = z.infer<typeof Compatibility>;

const MAX_CHANGES = 200;

/** The path of something removed points into the old card, and any other into the new. */
type Change = [classification: Classification, kind: string, path: string, subject: string];
type Changes = Generator<Change>;

const pointer = (name: string): string => `/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
const differ = (a: unknown, b: unknown): boolean =>
  canonicalJson([a ?? null]) !== canonicalJson([b ?? null]);

function missingFrom(these: string[], those: string[]): string[] {
  const kept = new Set(those);
  return [...new Set(these)].filter((item) => !kept.has(item));
}

function* members(
  kind: string,
  [before, after]: [string[], string[]],
  pathOf: (item: string) => string,
): Changes {
  for (const item of missingFrom(before, after))
    yield ['breaking', `${kind}_removed`, pathOf(item), item];
  for (const item of missingFrom(after, before))
    yield ['compatible', `${kind}_added`, pathOf(item), item];
}

function* entries<Value>(
  kind: string,
  [before, after]: [Map<string, Value>, Map<string, Value>],
  pathOf: (value: Value, key: string) => string,
  compare?: (old: Value, now: Value, key: string) => Changes,
): Changes {
  yield* members(kind, [[...before.keys()], [...after.keys()]], (key) =>
    pathOf((after.get(key) ?? before.get(key)) as Value, key),
  );
  for (const [key, now] of after) {
    const old = before.get(key);
    if (old !== undefined && compare) yield* compare(old, now, key);
  }
}

function* unknownMembers(before: JsonObject, after: JsonObject, path: string): Changes {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  for (const name of new Set([...old.keys(), ...now.keys()])) {
    if (differ(old.get(name), now.get(name)))
      yield ['indeterminate', 'unknown_member_changed', path + pointer(name), name];
  }
}

function* skills(before: Card, after: Card): Changes {
  const kinds = [
    ['inputModes', 'skill_input_mode'],
    ['outputModes', 'skill_output_mode'],
  ] as const;
  const offered = new Map(kinds.map(([name]) => [name, new Set(after[name])]));
  function* compare(old: Skill, now: Skill, id: string): Changes {
    for (const [name, kind] of kinds) {
      // Where both rely on the defaults, the change is reported there, and once.
      if (!old[name] && !now[name]) continue;
      const modes = now[name] ? new Set(now[name]) : offered.get(name);
      const lost = (old[name] ?? before[name]).find((mode) => !modes?.has(mode));
      if (lost !== undefined)
        yield ['breaking', `${kind}_removed`, `${now.path}/${name}`, `${id} loses ${lost}`];
      else if (differ(old[name]?.toSorted(), now[name]?.toSorted()))
        yield ['compatible', `${kind}s_changed`, `${now.path}/${name}`, id];
    }
    if (differ(old.requirements.toSorted(), now.requirements.toSorted()))
      yield ['indeterminate', 'skill_security_changed', `${now.path}/securityRequirements`, id];
    yield* unknownMembers(old.unknown, now.unknown, now.path);
  }
  yield* entries('skill', [before.skills, after.skills], ({ path }) => path, compare);
}

function* security(before: Card, after: Card): Changes {
  const pathOf = (_: string, name: string): string => `/securitySchemes${pointer(name)}`;
  yield* entries(
    'security_scheme',
    [before.schemes, after.schemes],
    pathOf,
    function* (old, now, name) {
      if (old !== now) yield ['indeterminate', 'security_scheme_changed', pathOf(now, name), name];
    },
  );
  // An agent with no requirement is open, as is one with an empty alternative.
  const isOpen = ({ requirements: all }: Card): boolean => all.length === 0 || all.includes('{}');
  const path = '/securityRequirements';
  if (isOpen(before) && !isOpen(after))
    yield ['breaking', 'security_required', path, after.requirements.join(' or ')];
  const stated = ({ requirements }: Card): string[] => requirements.filter((one) => one !== '{}');
  yield* members('security_requirement', [stated(before), stated(after)], () => path);
}

function* capabilities(before: Card, after: Card): Changes {
  yield* members(
    'capability',
    [before.flags, after.flags],
    (name) => `/capabilities${pointer(name)}`,
  );
  yield* entries(
    'extension',
    [before.extensions, after.extensions],
    ({ path }) => path,
    function* (old, now, uri) {
      if (differ(old.params ?? {}, now.params ?? {}))
        yield ['indeterminate', 'extension_params_changed', `${now.path}/params`, uri];
      if (old.required && !now.required)
        yield ['compatible', 'extension_optional', `${now.path}/required`, uri];
    },
  );
  for (const [uri, { required, path }] of after.extensions) {
    if (required && !before.extensions.get(uri)?.required)
      yield ['breaking', 'extension_required', `${path}/required`, uri];
  }
}

function* changesBetween(before: Card, after: Card): Changes {
  yield* skills(before, after);
  yield* entries('interface', [before.interfaces, after.interfaces], ({ path }) => path);
  yield* security(before, after);
  yield* members('input_mode', [before.inputModes, after.inputModes], () => '/defaultInputModes');
  yield* members(
    'output_mode',
    [before.outputModes, after.outputModes],
    () => '/defaultOutputModes',
  );
  yield* capabilities(before, after);
  yield* unknownMembers(before.unknown, after.unknown, '');
  for (const name of [
    'name',
    'provider',
    'description',
    'version',
    'iconUrl',
    'documentationUrl',
  ]) {
    const classification = name === 'name' || name === 'provider' ? 'indeterminate' : 'compatible';
    if (differ(before.tidied[name], after.tidied[name]))
      yield [classification, 'value_changed', `/${name}`, name];
  }
}

/** Whether what worked against one card works against the next. The worst change decides. */
export function classify(
  previous: { card: Card; digest: string },
  current: { card: Card; digest: string },
  time: string,
): Compatibility {
  const rank = ([classification]: Change): number => Classification.options.indexOf(classification);
  const changes = [...changesBetween(previous.card, current.card)].sort(
    (a, b) => rank(a) - rank(b),
  );
  return {
    previous_digest: previous.digest,
    current_digest: current.digest,
    classification: changes[0]?.[0] ?? 'compatible',
    changes: changes.slice(0, MAX_CHANGES).map(([classification, kind, path, subject]) => ({
      kind,
      path: clip(path, 300),
      detail: `${classification}: ${clip(subject, 300)}`,
    })),
    evaluated_at: time,
    profile: 'arpa-a2a-card-compatibility-1.0',
  };
}
