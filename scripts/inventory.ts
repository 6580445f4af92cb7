import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

const LICENCES = 'THIRD-PARTY-LICENCES.txt';
/** Image scanners look for files whose names end so. */
const SBOM = 'sbom.cdx.json';
const ROOT = join(import.meta.dirname, '..');
const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

interface Manifest {
  name: string;
  version: string;
  license: string;
}

const read = (...path: string[]): string => readFileSync(join(...path), 'utf8').trim();
const manifestIn = (folder: string): Manifest => JSON.parse(read(folder, 'package.json'));

function noticeOf(folder: string): string {
  const { name, version, license } = manifestIn(folder);
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => read(folder, file));
  return [`# ${name} ${version} (${license})`, ...texts].join('\n\n');
}

function componentOf(folder: string, type = 'library'): { purl: string } & Record<string, unknown> {
  const { name, version, license } = manifestIn(folder);
  const purl = `pkg:npm/${name.replace('@', '%40')}@${version}`;
  return { type, 'bom-ref': purl, name, version, purl, licenses: [{ expression: license }] };
}

/** CycloneDX 1.6. It has no time or serial number, so that the same sources give the same bytes. */
function sbomOf(folders: string[], earlier: string[]): object {
  const all = [
    ...folders.map((folder) => componentOf(folder)),
    ...earlier.flatMap((folder): { purl: string }[] => JSON.parse(read(folder, SBOM)).components),
  ];
  const byPurl = new Map(all.map((component) => [component.purl, component]));
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    version: 1,
    metadata: { component: componentOf(ROOT, 'application') },
    components: [...byPurl.keys()].sort().map((purl) => byPurl.get(purl)),
  };
}

/**
 * Lists every package that is in the bundle: with its licence's text for people, and in an SBOM for
 * scanners, which cannot see into a bundle. The lists of `earlier` builds' folders are taken in, and
 * the SBOM also has the packages that are `installed` beside the bundle.
 */
export const inventory = ({
  earlier = [],
  installed = [],
}: Record<string, string[]> = {}): Plugin => ({
  name: 'inventory',
  generateBundle(_, bundle) {
    const ids = Object.values(bundle).flatMap((file) =>
      file.type === 'chunk' ? file.moduleIds : [],
    );
    const folders = [...new Set(ids.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []))];
    const notices = [...new Set(folders.map(noticeOf))].sort();
    const others = earlier.map((folder) => read(folder, LICENCES));
    const beside = installed.map((name) => join(ROOT, 'node_modules', name));
    const files = {
      [LICENCES]: [...notices, ...others].join('\n\n\n'),
      [SBOM]: JSON.stringify(sbomOf([...folders, ...beside], earlier), null, 2),
    };
    for (const [fileName, text] of Object.entries(files))
      this.emitFile({ type: 'asset', fileName, source: `${text}\n` });
  },
});
