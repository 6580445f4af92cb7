// `npm run reference` runs this file with --update, which writes the pages.
import { expect, it } from 'vitest';
import { z } from 'zod';
import { commandsPage } from './commands.ts';
import { errorsPage } from './errors.ts';
import { loadSettings, settingsPage } from './settings.ts';
import { describedIn, readSources, ROOT } from './source.ts';

const services = await loadSettings();
const sources = readSources();
const PAGES = {
  settings: () => settingsPage(services, sources),
  commands: commandsPage,
  errors: errorsPage,
};

it.each(Object.entries(PAGES))('has %s as `npm run reference` writes them', (name, write) =>
  expect(write()).toMatchFileSnapshot(`${ROOT}/docs/reference/${name}.md`),
);

it('has every setting that the code names, in a schema or not', () => {
  const named = new Set(sources.join().match(/\b(HANDFAST|OTEL)_[A-Z_]*[A-Z]\b/g));
  const listed = new Set(PAGES.settings().match(/(?<=^- `)\w+/gm));

  expect(named.size).toBeGreaterThan(50);
  expect([...named].filter((name) => !listed.has(name))).toEqual([]);
});

it('refuses a setting that has no comment', () => {
  const added = { name: 'tasks', settings: z.object({ HANDFAST_NEW: z.string() }) };

  expect(() => settingsPage([added], sources)).toThrow('Give HANDFAST_NEW one /** comment */');
});

it.each([
  'const CODES = {\n  /** Old. */\n  old: 400,\n  added: 409,\n};\n',
  "const CODES = {\n  /** Old. */\n  old: 400,\n\n  // New.\n  'added': 409,\n};\n",
  "type CODES =\n  /**\n   * Old.\n   */\n  | 'old'\n  | 'added';\n",
])('refuses a code that has no comment: %$', (source) => {
  expect(() => describedIn(source, 'CODES')).toThrow('Give added in CODES a /** comment */');
});
