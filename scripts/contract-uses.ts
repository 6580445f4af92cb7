import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync, Visitor } from 'rolldown/utils';

/** An export of the contracts. A function's argument is `*` unless the source spells it out. */
type Use = [name: string, argument: string];

function usesIn(file: string): Use[] {
  const { program, module } = parseSync(file, readFileSync(file, 'utf8'));
  const imports = module.staticImports
    .filter(({ moduleRequest }) => moduleRequest.value === '@handfast/contracts')
    .flatMap(({ entries }) => entries.filter(({ isType }) => !isType));
  if (imports.length === 0) return [];

  const calls: Use[] = [];
  new Visitor({
    CallExpression({ callee, arguments: [first] }) {
      if (callee.type !== 'Identifier') return;
      calls.push([callee.name, first?.type === 'Literal' ? String(first.value) : '*']);
    },
  }).visit(program);

  return imports.flatMap(({ importName: { name }, localName }): Use[] => {
    if (!name) throw new Error(`${file} must import contracts by their names.`);
    const given = calls.filter(([callee]) => callee === localName.value);
    return given.length > 0 ? given.map(([, argument]) => [name, argument]) : [[name, '*']];
  });
}

function usesUnder(folder: string): Use[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .flatMap((file) => usesIn(join(folder, file)));
}

/** The contracts that each service's source names. Its NATS permissions are made from these. */
export function contractUses(root: string): Record<string, Use[]> {
  const shared = usesUnder(join(root, 'libs/service/src'));
  return Object.fromEntries(
    readdirSync(join(root, 'services'))
      .map((service) => ({ service, source: join(root, 'services', service, 'src') }))
      .filter(({ source }) => existsSync(join(source, 'main.ts')))
      .map(({ service, source }) => [service, [...shared, ...usesUnder(source)]]),
  );
}
