/**
 * What a release offers, as `{thing: {aspect: words}}`. An aspect's first word says how it may change.
 *
 * - `takes PATH` and `gives PATH` list an object's members as `name:type`, with `?` after the name of
 *   one that may be absent and `|` between alternatives.
 * - `needs` lists what must be given. It may lose words, and not gain any.
 * - Any other may gain words, and not lose any.
 */
export type Surface = Record<string, Aspects>;
export type Aspects = Record<string, string>;

const wordsOf = (text = '') => text.split(' ').filter(Boolean);

function membersOf(text?: string) {
  return new Map(
    wordsOf(text).map((word) => {
      const [, name, optional, types] = /^(.*?)(\??):([^:]*)$/.exec(word)!;
      return [name, { word, isOptional: optional === '?', types: types.split('|') }];
    }),
  );
}

const kindOf = (type: string) => (type.startsWith("'") ? 'string' : type);
const admits = (types: string[], type: string) =>
  ['any', type, kindOf(type), type === 'integer' && 'number'].some((one) =>
    types.includes(one as string),
  );

function* memberBreaches(direction: string, before: string, after?: string) {
  const [old, current] = [membersOf(before), membersOf(after)];
  for (const [name, was] of old) {
    const is = current.get(name);
    if (!is) {
      yield `${was.word} is gone`;
      continue;
    }
    const keepsValues = was.types.every((type) => admits(is.types, type));
    // An answer may gain a value among those that it names, but not a type.
    const isKept =
      direction === 'takes'
        ? keepsValues && (is.isOptional || !was.isOptional)
        : (was.isOptional || !is.isOptional) &&
          is.types.every((type) => admits(was.types.map(kindOf), type)) &&
          was.types.every((type) => kindOf(type) === type || admits(is.types, type));
    if (!isKept) yield `${was.word} is now ${is.word}`;
  }
  if (direction !== 'takes') return;
  for (const [name, is] of current)
    if (!is.isOptional && !old.has(name)) yield `${is.word} is new, and required`;
}

function aspectBreaches(aspect: string, before: string, after?: string) {
  const [verb] = wordsOf(aspect);
  if (verb === 'takes' || verb === 'gives') return [...memberBreaches(verb, before, after)];
  const missing = (from?: string, among?: string) =>
    wordsOf(from).filter((word) => !wordsOf(among).includes(word));
  return verb === 'needs'
    ? missing(after, before).map((word) => `${word} is new, and required`)
    : missing(before, after).map((word) => `${word} is gone`);
}

/** Each way in which a program written against `released` could fail on `current`. */
export function breachesOf(released: Surface, current: Surface): string[] {
  return Object.entries(released).flatMap(([thing, aspects]) =>
    thing in current
      ? Object.entries(aspects).flatMap(([aspect, words]) =>
          aspectBreaches(aspect, words, current[thing][aspect]).map(
            (breach) => `${thing}, ${aspect}: ${breach}`,
          ),
        )
      : `${thing} is gone`,
  );
}
