import { existsSync, readFileSync } from 'node:fs';
import { RULES } from '../../apps/cli/src/audit/reapply/rules.ts';
import { FIXTURES, UNDER_WAY } from './site.ts';

/** The type of a log's row, which its schema version and time follow, or of a ledger's record. */
const TYPE = /'(\w+)', \d+, '\d{4}-|"type":"(\w+)","schemaVersion"/g;

/** The types of event that today's code can write, and that a version's fixtures do not hold. */
export function typesMissingFrom(version: string): string[] {
  const stored = [version, version + UNDER_WAY]
    .map((name) => `${FIXTURES}/${name}/database.sql`)
    .filter((file) => existsSync(file))
    .flatMap((file) => [...readFileSync(file, 'utf8').matchAll(TYPE)])
    .map(([, logged, recorded]) => logged ?? recorded);
  // The compiler holds these rules to one for each type, the ledger's own actions included.
  return Object.keys(RULES).filter((type) => !stored.includes(type));
}
