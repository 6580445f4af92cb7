import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

const FILE = 'THIRD-PARTY-LICENCES.txt';
const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`# ${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
}

/**
 * Lists every package that is in the bundle, with its version and its licence. The lists of the
 * `earlier` builds, given by their folders, follow.
 */
export const licences = (...earlier: string[]): Plugin => ({
  name: 'licences',
  generateBundle(_, bundle) {
    const folders = Object.values(bundle)
      .flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
      .flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []);
    const notices = new Set([...new Set(folders)].map(noticeOf));
    const others = earlier.map((folder) => readFileSync(join(folder, FILE), 'utf8').trim());
    const source = `${[...[...notices].sort(), ...others].join('\n\n\n')}\n`;
    this.emitFile({ type: 'asset', fileName: FILE, source });
  },
});
