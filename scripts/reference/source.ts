// Descriptions are doc comments, so they cost a running gateway nothing. Prettier's layout lets them
// be read without a parser: a declaration's own members are the lines indented by two spaces.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

/** A property of an object or an interface, or one string of a union. */
export interface Member {
  name: string;
  /** What follows the name on its line. */
  value: string;
  comment?: string;
}

const MEMBER = /^(?: {2}\/\*\*((?:[^*]|\*(?!\/))*)\*\/\n)? {2}(?:\| )?'?(\w+)(.*)/gm;

export function membersIn(text: string): Member[] {
  return [...text.matchAll(MEMBER)].map(([, comment, name, value]) => ({
    name,
    value,
    comment: comment?.replace(/\n\s*\*?/g, '').trim(),
  }));
}

/** The members of a `const`, `type` or `interface`, each of which must have a comment. */
export function describedIn(text: string, declaration: string): Required<Member>[] {
  const pattern = `^(?:export )?(?:const|type|interface) ${declaration}\\b.*\\n((?: .*\\n|\\n)*)`;
  const members = membersIn(new RegExp(pattern, 'm').exec(text)?.[1] ?? '');
  assert(members.length > 0, `${declaration} is gone, or has no member on a line of its own.`);
  return members.map(({ name, value, comment }) => {
    assert(comment, `Give ${name} in ${declaration} a /** comment */, for the reference.`);
    return { name, value, comment };
  });
}

export const read = (file: string): string => readFileSync(join(ROOT, file), 'utf8');

/** The text of each file that is built into the command. */
export function readSources(): string[] {
  return ['apps', 'libs', 'services']
    .flatMap((top) => readdirSync(join(ROOT, top)).map((name) => `${top}/${name}/src`))
    .filter((folder) => !/^(apps\/console|libs\/testing)\//.test(folder))
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
        .filter((file) => /(?<!\.test)\.ts$/.test(file))
        .map((file) => read(`${folder}/${file}`)),
    );
}
