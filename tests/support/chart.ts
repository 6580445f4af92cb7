import { parseAllDocuments } from 'yaml';
import { ROOT } from './command.ts';
import { execute } from './programs.ts';

export const CHART = `${ROOT}/deploy/helm/handfast`;
export const PRODUCTION = `--values=${CHART}/values-production.yaml`;

export const objectsIn = (text: string): any[] =>
  parseAllDocuments(text)
    .map((document) => document.toJS())
    .filter(Boolean);

/** What a release named `handfast` is made of. Each of `values` is a flag, or one for `--set`. */
export async function renderChart(...values: string[]) {
  const flags = values.map((value) => (value.startsWith('--') ? value : `--set=${value}`));
  const args = ['template', 'handfast', CHART, '--namespace=handfast', '--kube-version=1.34.0'];
  const objects = objectsIn(await execute('helm', [...args, ...flags]));
  const all = (kind: string) => objects.filter((object) => object.kind === kind);
  const find = (kind: string, name = 'handfast') =>
    all(kind).find(({ metadata }) => metadata.name === name);
  return { objects, all, find };
}
