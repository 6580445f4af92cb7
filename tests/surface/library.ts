import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import type { Aspects, Surface } from './surface.ts';

/** Names of members, and numbers of parameters. Two types with the same of those pass as the same. */
function shapeOf(checker: ts.TypeChecker, symbol: ts.Symbol): Aspects {
  const isType = symbol.flags & ts.SymbolFlags.Type;
  const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
  const membersOf = (whole: ts.Type) =>
    (whole.isUnion() ? whole.types : [whole])
      .filter(({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))
      .flatMap((one) => one.getProperties());
  const namesOf = (members: ts.Symbol[]) => [...new Set(members.map(({ name }) => name))].join(' ');
  const [signature] = type.getCallSignatures();
  if (!signature) return { members: namesOf(membersOf(type)) };

  const needs = signature.parameters.flatMap((parameter, index) => {
    const declaration = parameter.valueDeclaration as ts.ParameterDeclaration;
    if (checker.isOptionalParameter(declaration)) return [];
    const given = checker.getTypeOfSymbol(parameter);
    const ours = membersOf(given).filter(
      ({ flags, declarations }) =>
        !(flags & ts.SymbolFlags.Optional) &&
        declarations?.[0].getSourceFile() === declaration.getSourceFile(),
    );
    return [`${index + 1}`, ...ours.map(({ name }) => `${index + 1}.${name}`)];
  });
  return {
    arguments: signature.parameters.map((_, index) => index + 1).join(' '),
    needs: [...new Set(needs)].join(' '),
  };
}

/** What `import ... from 'handfast'` gives, at run time and to the compiler. */
export async function exportsOf(root: string): Promise<Surface> {
  const types = `${root}/dist/index.d.ts`;
  const values = await import(pathToFileURL(`${root}/dist/index.js`).href);
  const program = ts.createProgram([types], {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    lib: ['lib.es2023.d.ts'],
    types: [],
  });
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(types)!)!;
  const surface: Surface = {};
  for (const exported of checker.getExportsOfModule(module)) {
    const { name, flags } = exported;
    const symbol = flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const kinds = [
      name in values && typeof values[name],
      symbol.flags & ts.SymbolFlags.Type && 'type',
    ];
    surface[name] = { is: kinds.filter(Boolean).join(' '), ...shapeOf(checker, symbol) };
  }
  return surface;
}
