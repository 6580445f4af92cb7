import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Other projects' conformance data. It is read in place and is not part of this repository. */
export const vectorsDirectory: string =
  process.env['HANDFAST_VECTORS'] ?? resolve(import.meta.dirname, '../../../../shared/vectors');

/** For `describe.skipIf`. In CI the vectors are required, so their absence fails the run. */
export const vectorsMissing: boolean = !existsSync(vectorsDirectory);
if (vectorsMissing && process.env['CI'] === 'true') {
  throw new Error(`Conformance vectors are required in CI, and ${vectorsDirectory} is missing.`);
}

/** A skipped suite is still collected, so without the vectors this gives `whenMissing`. */
// oxlint-disable-next-line typescript/no-explicit-any -- tests read the vectors untyped
export function readVector(path: string, whenMissing: unknown = { cases: [] }): any {
  if (vectorsMissing) return whenMissing;
  return JSON.parse(readFileSync(join(vectorsDirectory, path), 'utf8'));
}

/** The paths of a folder's files, for `readVector`. */
export function listVectors(folder: string, pattern = /\.json$/): string[] {
  if (vectorsMissing) return [];
  const names = readdirSync(join(vectorsDirectory, folder)).filter((name) => pattern.test(name));
  return names.map((name) => `${folder}/${name}`);
}
