// Settings and error codes are read from the reference that a release ships, which is made from its
// code. A name counts as offered if the build bears that out.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { run } from '../support/command.ts';
import type { Surface } from './surface.ts';

function textOf(folder: string, ending: string): string {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith(ending) && !file.startsWith('console/'))
    .sort()
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8'))
    .join('\n');
}

const wordsInCodeOf = (root: string) => new Set(textOf(`${root}/dist`, '.js').match(/\w+/g));
const quotedIn = (cell: string) => cell.match(/(?<=`)\w+(?=`)/g) ?? [];

/** The other cells of each row, in the tables whose first column has such a heading, by its names. */
function rowsUnder(heading: RegExp, manual: string): [name: string, cells: string[]][] {
  return (manual.match(/(^\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [head, , ...rows] = table.split('\n').map((row) => row.split(/\s*\|\s*/).slice(1, -1));
    if (!heading.test(head[0])) return [];
    return rows.flatMap(([first = '', ...cells]) =>
      quotedIn(first).map((name): [string, string[]] => [name, cells]),
    );
  });
}

/** Each entry's name, and what follows it in brackets. */
function entriesOf(root: string, page: string): [name: string, notes: string][] {
  const text = readFileSync(`${root}/docs/reference/${page}.md`, 'utf8');
  return [...text.matchAll(/^- `(\w+)[^`]*`(?: \((.*?)\))?/gm)].map(([, name, notes = '']) => [
    name,
    notes,
  ]);
}

/** `doctor` names each of Handfast's own that is set and that nothing reads. */
export async function settingsOf(root: string): Promise<Surface> {
  const names = entriesOf(root, 'settings')
    .map(([name]) => name)
    .sort();
  const control = 'HANDFAST_NO_SUCH_SETTING';
  const own = [control, ...names.filter((name) => name.startsWith('HANDFAST_'))];
  const env = Object.fromEntries(own.map((name) => [name, '?']));
  const { stdout } = await run(['doctor', 'all', '--json'], {
    env,
    bin: `${root}/bin/handfast.js`,
  });
  const unread: string[] = stdout.match(/\w+(?= is set, but nothing reads it)/g) ?? [];
  assert(unread.includes(control), `doctor no longer names what is unread: ${stdout}`);
  const code = wordsInCodeOf(root);
  const isRead = (name: string) => (own.includes(name) ? !unread.includes(name) : code.has(name));
  return Object.fromEntries(names.filter(isRead).map((name) => [name, {}]));
}

export function errorCodesOf(root: string): Surface {
  const surface: Surface = {};
  for (const [name, status] of entriesOf(root, 'errors'))
    surface[name] = { ...surface[name], ...(status && { status: status.replace(',', '') }) };
  return surface;
}

/** One that counts failures has no series until the first, so its name in the code must do. */
export async function metricsOf(root: string, adminUrl: string): Promise<Surface> {
  const scrape = await (await fetch(`${adminUrl}/metrics`)).text();
  const code = wordsInCodeOf(root);
  const surface: Surface = {};
  for (const [name, [labels]] of rowsUnder(/^Name$/, textOf(`${root}/docs`, '.md'))) {
    if (/^(shed_requests|background_failures)_total$/.test(name) && code.has(name.slice(0, -6)))
      surface[`handfast_${name}`] = { is: 'counter', labels: quotedIn(labels).join(' ') };
  }
  for (const [, name, type] of scrape.matchAll(/^# TYPE (handfast_\w+) (\w+)/gm)) {
    const series = scrape.match(new RegExp(`^${name}(_count)?\\{.*`, 'gm')) ?? [];
    const labels = new Set(series.join().match(/\w+(?==")/g));
    surface[name] = { is: type, labels: [...labels].join(' ') };
  }
  return surface;
}
