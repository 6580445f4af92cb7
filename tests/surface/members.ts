import type { Aspects } from './surface.ts';

type Schema = Record<string, any>;

/** The plain schemas of which a value must meet one. A reference is to the first root that has it. */
function alternativesOf(schema: Schema, roots: Schema[]): Schema[] {
  if (schema.$ref) {
    const steps: string[] = schema.$ref.split('/').slice(1);
    const targets = roots.map((root) => steps.reduce((at, step) => at?.[step], root));
    return alternativesOf(targets.find(Boolean)!, roots);
  }
  if (schema.allOf) {
    const parts: Schema[] = schema.allOf.flatMap((one: Schema) => alternativesOf(one, roots));
    if (parts.length === 1) return parts;
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    return [{ type: 'object', properties, required: parts.flatMap((part) => part.required ?? []) }];
  }
  const union: Schema[] | undefined = schema.anyOf ?? schema.oneOf;
  return union ? union.flatMap((one) => alternativesOf(one, roots)) : [schema];
}

function typesOf({ type = 'any', const: only, enum: values = only && [only] }: Schema): string[] {
  const escaped = (value: string) => value.replace(/[ :|]/g, encodeURIComponent);
  return type === 'string' && values
    ? values.map((value: string) => `'${escaped(value)}'`)
    : [type].flat();
}

/** One aspect for each object within a JSON Schema. A list's items are `[]`, and a map's values `*`. */
export function membersIn(verb: 'takes' | 'gives', root: Schema, document: Schema = {}): Aspects {
  const aspects: Aspects = {};
  const expand = (schemas: Schema[]) =>
    schemas.flatMap((schema) => alternativesOf(schema, [root, document]));

  /** Gives the type of what is at `path`, and notes the members of its objects. */
  function visit(path: string, schemas: Schema[], above: Schema[]): string[] {
    const all = expand(schemas);
    const fresh = all.filter((schema) => !above.includes(schema));
    const within = [...above, ...fresh];
    const objects = fresh.filter(({ type }) => type === 'object');
    const propertiesOf = ({ properties, additionalProperties: rest }: Schema) =>
      properties ?? (rest && Object.keys(rest).length > 0 ? { '*': rest } : {});
    if (objects.length > 0) {
      const aspect = `${verb} ${path}`.trim();
      aspects[aspect] = '';
      const names = new Set(objects.flatMap((object) => Object.keys(propertiesOf(object))));
      const words = [...names].map((name) => {
        const members = objects.flatMap((object) => propertiesOf(object)[name] ?? []);
        const mark = objects.every(({ required }) => required?.includes(name)) ? '' : '?';
        return `${name}${mark}:${visit(path ? `${path}.${name}` : name, members, within).join('|')}`;
      });
      aspects[aspect] = words.join(' ');
      if (words.length === 0 && path) delete aspects[aspect];
    }
    const items = fresh.flatMap((schema) => schema.items || []);
    const itemTypes = items.length > 0 ? visit(`${path}[]`, items, within) : [];
    if (itemTypes.some((type) => type.startsWith("'")))
      aspects[`${verb} ${path}[] as`] = `item:${itemTypes.join('|')}`;
    const kinds = new Set(itemTypes.map((type) => (type.startsWith("'") ? 'string' : type)));
    const listed = kinds.size === 1 && !kinds.has('any') ? `${[...kinds][0]}[]` : 'array';
    return [...new Set(all.flatMap(typesOf).map((type) => (type === 'array' ? listed : type)))];
  }

  visit('', [root], []);
  return aspects;
}

/** The schema that one value shows, for answers that have no published one. */
export function schemaOf(value: unknown): Schema {
  if (value === null) return {};
  if (Array.isArray(value)) return { type: 'array', items: { anyOf: value.map(schemaOf) } };
  if (typeof value !== 'object') return { type: typeof value };
  const members = Object.entries(value).map(([name, member]) => [name, schemaOf(member)]);
  return { type: 'object', properties: Object.fromEntries(members), required: Object.keys(value) };
}
