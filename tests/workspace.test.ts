import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from './support/command.ts';

const workspaces = ['apps', 'libs', 'services'].flatMap((top) =>
  readdirSync(join(ROOT, top)).map((name) => `${top}/${name}`),
);

// Nx draws its graph from these lists, and would give a cached pass for one that is incomplete.
it.each(workspaces)('%s lists the workspaces that it imports', (workspace) => {
  const read = (...path: string[]) => readFileSync(join(ROOT, workspace, ...path), 'utf8');
  const { name, dependencies, devDependencies } = JSON.parse(read('package.json'));
  const imported = readdirSync(join(ROOT, workspace, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => read('src', file).match(/(?<=')@handfast\/[\w-]+/g) ?? [])
    .filter((other) => other !== name);

  expect(new Set(Object.keys({ ...dependencies, ...devDependencies }))).toEqual(new Set(imported));
});
