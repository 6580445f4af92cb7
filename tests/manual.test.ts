import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from './support/command.ts';

const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const proseOf = (page: string) => read(page).replace(/^ *```[^]*?^ *```/gm, '');
const inside = (folder: string) =>
  readdirSync(join(ROOT, folder)).map((name) => join(folder, name));

const MANUAL = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.md'))
  .map((file) => join('docs', file));
const READMES = [...inside('.'), ...['apps', 'libs', 'services', 'tests'].flatMap(inside)]
  .map((folder) => join(folder, 'README.md'))
  .filter((page) => existsSync(join(ROOT, page)));
const PAGES = [...new Set(['README.md', 'CONTRIBUTING.md', 'SECURITY.md', ...MANUAL, ...READMES])];

/** Each link that stays in the repository, with its target as a path from the root. */
function linksOf(page: string) {
  const links = proseOf(page).match(/(?<=\]\()[^)\s]+|(?<=^\[[^\]]+\]: )\S+/gm) ?? [];
  return links
    .filter((link) => !/^\w+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split('#');
      return { link, anchor, target: path ? join(dirname(page), path) : page };
    });
}

/** As GitHub names them. */
const anchorsOf = (page: string) =>
  (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('has no link to a file or a heading that does not exist', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(
        ({ target, anchor }) =>
          !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
      )
      .map(({ link }) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it('lists every page in its index', () => {
  const listed = new Set(['docs/README.md', ...linksOf('docs/README.md').map((one) => one.target)]);
  expect(MANUAL.filter((page) => !listed.has(page))).toEqual([]);
});

it('names no setting that the generated reference lacks', () => {
  const settingsIn = (page: string) => read(page).match(/\b(HANDFAST|OTEL)_[A-Z_]*[A-Z]\b/g) ?? [];
  const aTapStream = 'HANDFAST_POLICY';
  const known = new Set([...settingsIn('docs/reference/settings.md'), aTapStream]);
  expect(MANUAL.flatMap(settingsIn).filter((name) => !known.has(name))).toEqual([]);
});

it('stays within 36,000 words', () => {
  expect(MANUAL.map(read).join('\n').match(/\S+/g)!.length).toBeLessThanOrEqual(36_000);
});
